// Quiz: one question at a time, large enough for a projector. It needs no kernel to answer.
import { button, enable, html, setText, show, typeset, uniqueId } from "../../core/js/dom.js";

export default function build(work, say) {
  const { title, questions } = work.options;
  const heading = html("div", { class: "lsq-heading", tabindex: -1 });
  const body = html("div");
  const score = html("span", { class: "lsq-score lsq-end" });
  const element = html(
    "div",
    {},
    html("div", { class: "lsq-row lsq-toolbar" }, heading, score),
    body,
  );

  // Tries are kept by id, so they stay with their question when the file is reordered.
  const triesAt = (question) =>
    (work.now.tries[question.id] ?? [])
      .map((id) => question.options.find((option) => option.id === id))
      .filter(Boolean);
  const rightFirstTime = (question) => Boolean(triesAt(question)[0]?.right);
  const scoreText = () =>
    `${questions.filter(rightFirstTime).length} of ${questions.length} right first time`;

  function goTo(at, changes = {}) {
    work.commit({ at, ...changes });
    heading.focus();
  }
  // Another round moves every option, so that remembering a place is no help.
  const inOrder = (options) =>
    options.map((_, i) => options[(i + work.now.round) % options.length]);

  function questionPage(question, at) {
    const tries = triesAt(question);
    const solved = tries.some((option) => option.right);
    const name = uniqueId();
    let picked = null;
    function check() {
      work.commit({
        tries: { ...work.now.tries, [question.id]: [...tries, picked].map(({ id }) => id) },
      });
      const option = body.querySelector(`[data-option="${picked.id}"]`);
      say(option.querySelector(".lsq-reason").textContent);
      // On a small screen the next control may be far below the verdict, which must stay in sight.
      const next = body.querySelector(picked.right ? ".lsq-primary" : "input:enabled");
      next.focus({ preventScroll: true });
      option.scrollIntoView({ block: "nearest" });
    }
    const checkButton = button("Check", check, "lsq-primary");
    enable(checkButton, false);

    const options = inOrder(question.options).map((option) => {
      const tried = tries.includes(option);
      function onchange() {
        picked = option;
        enable(checkButton, true);
      }
      const onkeydown = (event) =>
        event.key === "Enter" && (event.preventDefault(), checkButton.click());
      const radio = html("input", {
        type: "radio",
        name,
        disabled: tried || solved,
        checked: tried && option.right,
        onchange,
        onkeydown,
      });
      const lead = option.right ? "✓ Right. " : tried ? "✗ Not this one. " : "Why not: ";
      return html(
        "div",
        {
          class: "lsq-option",
          "data-option": option.id,
          "data-state": tried && (option.right ? "right" : "wrong"),
        },
        html("label", {}, radio, typeset("span", option.text)),
        (tried || solved) &&
          html("div", { class: "lsq-reason" }, html("b", {}, lead), typeset("span", option.reason)),
      );
    });
    const last = at === questions.length - 1;
    const onward = button(
      last ? "See your score" : solved ? "Next question" : "Skip",
      () => goTo(at + 1),
      solved ? "lsq-primary" : "",
    );
    return [
      html("fieldset", {}, typeset("legend", question.text), options),
      html(
        "div",
        { class: "lsq-row" },
        !solved && checkButton,
        onward,
        at > 0 && button("Back", () => goTo(at - 1)),
      ),
    ];
  }

  function scorePage() {
    const lines = questions.map((question, at) => {
      const outcome = rightFirstTime(question)
        ? "✓ Right"
        : triesAt(question).length
          ? "✗ Look again"
          : "– Skipped";
      const open = button(`Question ${at + 1}`, () => goTo(at), "lsq-link");
      return html("li", {}, open, html("b", {}, ` ${outcome}: `), typeset("span", question.text));
    });
    const again = button(
      "Try the quiz again",
      () => goTo(0, { tries: {}, round: work.now.round + 1 }),
      "lsq-primary",
    );
    return [html("ul", { class: "lsq-outcomes" }, lines), again];
  }

  let drawn = null;
  function draw() {
    if (drawn === work.now) return;
    drawn = work.now;
    const { at } = work.now;
    const question = questions[at];
    setText(
      heading,
      question
        ? `${title}: question ${at + 1} of ${questions.length}`
        : `Your score: ${scoreText()}`,
    );
    setText(score, question ? `Score: ${scoreText()}` : "");
    show(body, question ? questionPage(question, at) : scorePage());
  }
  // Undo would turn a second try into a first.
  return { element, draw, undoable: false };
}
