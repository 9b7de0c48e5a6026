// A student's answers to a quiz. Nothing here draws. quiz/answers.py describes what is saved.

/** Python says what became of an answer that was given before the question was edited. */
export function answerTo(work, { id, wording }) {
  const { answers } = work.now;
  if (String(answers[id]?.wording) === String(wording)) return { ...answers[id], key: id };
  // Not `work.result`: what Python last said of the quiz stays true after Python has gone.
  const carried = work.python.result.answers?.[id];
  return carried?.key in answers ? carried : { tries: [] };
}

export function withTry(work, question, text) {
  const { key, tries } = answerTo(work, question);
  const { [key]: _, ...answers } = work.now.answers;
  answers[question.id] = { wording: question.wording, tries: [...tries, text] };
  return { answers };
}

/** What the student must be told about answers that no longer count. */
export function editNotice(work) {
  const answers = work.options.questions.map((question) => answerTo(work, question));
  const notices = answers.flatMap(({ key, tries }, at) =>
    key && !tries.length ? `Question ${at + 1} was reset, as its right answer has changed.` : [],
  );
  const gone = Object.keys(work.now.answers).length - answers.filter(({ key }) => key).length;
  if (gone) notices.push(`The quiz has been edited, and no longer has ${gone} of the questions that you answered.`);
  return notices.join(" ");
}
