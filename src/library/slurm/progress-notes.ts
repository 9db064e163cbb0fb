const NOTED_STEPS = 10;

/** Progress as a line for each tenth of the runs, for where no bar can be drawn. */
export function progressNotes(onNote: (line: string) => void): (doneCount: number, runCount: number) => void {
  let notedStep = 0;
  return (doneCount, runCount) => {
    const step = Math.floor((NOTED_STEPS * doneCount) / runCount);
    if (step > notedStep) onNote(`${doneCount} of ${runCount} runs are done.`);
    notedStep = step;
  };
}
