// A reporter for node's test runner: one line of JSON for each test.
import { inspect } from 'node:util';

export default async function* report(events) {
  const names = [];
  for await (const { type, data } of events) {
    if (type === 'test:start') {
      names.splice(data.nesting, Infinity, data.name);
    }
    if ((type !== 'test:pass' && type !== 'test:fail') || data.details?.type === 'suite') {
      continue;
    }
    const error = data.details?.error;
    const cause = error?.cause ?? error;
    let state = type === 'test:pass' ? 'passed' : 'failed';
    if (data.skip || data.todo) {
      state = 'skipped';
    } else if (error?.failureType === 'cancelledByParent') {
      state = 'started'; // another test may have kept it from ending
    } else if (/MODULE_NOT_FOUND/.test(cause?.code)) {
      state = 'unbuilt';
    }
    const name = [...names.slice(0, data.nesting), data.name].join('::');
    yield JSON.stringify({ name, state, output: error ? (cause.stack ?? inspect(cause)) : '' }) + '\n';
  }
}
