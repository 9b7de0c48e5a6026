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

/** Whether the student had answered, before the question's right answer was changed. */
export const wasReset = ({ key, tries }) => key && !tries.length;

/** What the student must be told about answers that no longer count. */
export function editNotice(work) {
  const answers = work.options.questions.map((question) => answerTo(work, question));
  const notices = answers.flatMap((answer, at) =>
    wasReset(answer) ? `Question ${at + 1} was reset, as its right answer has changed.` : [],
  );
  const gone = Object.keys(work.now.answers).length - answers.filter(({ key }) => key).length;
  if (gone)
    notices.push(
      `Your instructor has reworded or removed ${gone} of the questions that you answered. Your answers to such questions no longer count.`,
    );
  return notices.join(" ");
}
