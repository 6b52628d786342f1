/** Ends the output with one plain line of totals. */
export default class Totals {
  onTestRunEnd(modules) {
    const states = modules.flatMap((module) => [...module.children.allTests()].map((test) => test.result().state));
    const count = (state) => states.filter((each) => each === state).length;
    process.once('exit', () => {
      console.log(`${count('passed')} passed, ${count('failed')} failed, ${count('skipped')} skipped`);
    });
  }
}
