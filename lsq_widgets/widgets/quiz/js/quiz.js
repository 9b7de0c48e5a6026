// Quiz: one question at a time, large enough for a projector. It needs no kernel to answer.
import { button, drawAll, enabledIf, html, row, setText, show, toolbar, typeset, uniqueId } from "../../core/js/dom.js";
import { answerTo, editNotice, wasReset, withTry } from "./state.js";

export default function build(work, say) {
  const { questions } = work.options;
  const rightFirstTime = (question) => answerTo(work, question).tries[0] === question.wording[0];
  const total = () => `${questions.filter(rightFirstTime).length} of ${questions.length} right first time`;
  const heading = html("b", { tabindex: -1 }, (question) =>
    question ? `${work.title}: question ${work.now.at + 1} of ${questions.length}` : `Your score: ${total()}`,
  );
  const body = html("div");
  const score = html("span", "lsq-end", (question) => question && `Score: ${total()}`);
  const notice = html("p", "lsq-warning");

  function goTo(at, changes) {
    work.commit({ at, ...changes });
    heading.focus();
  }

  function questionPage(question, at) {
    const { tries, note } = answerTo(work, question);
    const [rightText] = question.wording;
    const solved = tries.includes(rightText);
    const name = uniqueId();
    let picked = null;
    function check() {
      work.commit(withTry(work, question, shown[picked].source));
      const option = body.querySelectorAll(".lsq-option")[picked];
      say(option.lastChild.textContent);
      // On a small screen the next control may be far below the verdict, which must stay in sight.
      body.querySelector("input:enabled, .lsq-primary").focus({ preventScroll: true });
      option.scrollIntoView({ block: "nearest" });
    }
    const checkButton = enabledIf(() => picked !== null, button("Check", check, "lsq-primary"));

    // Another round moves every option, so that remembering a place is no help.
    const shown = question.options.map((_, i, all) => all[(i + work.now.round) % all.length]);
    const options = shown.map(({ source, text, reason }, i) => {
      const [tried, right] = [tries.includes(source), source === rightText];
      const radio = html("input", {
        type: "radio",
        name,
        disabled: tried || solved,
        checked: tried && right,
        onchange() {
          picked = i;
          drawAll(checkButton);
        },
        onkeydown(event) {
          if (event.key !== "Enter") return;
          event.preventDefault();
          checkButton.click();
        },
      });
      const lead = right ? "✓ Right. " : tried ? "✗ Not this one. " : "Why not: ";
      return html(
        "div",
        { class: "lsq-option", "data-state": tried && (right ? "right" : "wrong") },
        html("label", {}, radio, typeset("span", text)),
        (tried || solved) &&
          html("div", "lsq-reason", html("b", {}, lead), typeset("span", reason)),
      );
    });
    const onward = button(
      at === questions.length - 1 ? "See your score" : solved ? "Next question" : "Skip",
      () => goTo(at + 1),
      solved && "lsq-primary",
    );
    return [
      html("p", "lsq-warning", note),
      html("fieldset", {}, typeset("legend", question.text), options),
      row(
        !solved && checkButton,
        onward,
        at > 0 && button("Back", () => goTo(at - 1)),
      ),
    ];
  }

  function scorePage() {
    const lines = questions.map((question, at) => {
      const answer = answerTo(work, question);
      let outcome = wasReset(answer) ? "– Reset, answer it again" : "– Skipped";
      if (answer.tries.length) outcome = rightFirstTime(question) ? "✓ Right" : "✗ Look again";
      const open = button(`Question ${at + 1}`, () => goTo(at), "lsq-link");
      return html("li", {}, open, html("b", {}, ` ${outcome}: `), typeset("span", question.text));
    });
    const again = button(
      "Try the quiz again",
      () => goTo(0, { answers: {}, round: work.now.round + 1 }),
      "lsq-primary",
    );
    return [html("ul", "lsq-list", lines), again];
  }

  let drawn = null;
  /** The scene is the question on show, if any. */
  function draw() {
    const { at, round } = work.now;
    const question = questions[at];
    // Until Python has seen answers that came from the browser's copy, edited ones look removed.
    if (work.fresh) setText(notice, editNotice(work));
    // A page that is drawn again loses the option that has been picked but not yet checked.
    const state = JSON.stringify([at, round, questions.map((each) => answerTo(work, each))]);
    if (drawn !== state) show(body, question ? questionPage(question, at) : scorePage());
    drawn = state;
    return question;
  }
  // Only Python can tell what becomes of an answer to a question that has since been edited.
  const needsPython = editNotice(work) && "Counting your answers to edited questions";
  // Undo would turn a second try into a first.
  return { element: [notice, toolbar(heading, score), body], draw, undoable: false, needsPython };
}
