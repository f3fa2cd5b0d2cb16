import * as assert from 'assert';
import * as EventEmitter from 'events';
import * as counter from './counter';

it('calls and extends what import * gave it', () => {
  class Own extends EventEmitter {}
  assert(new Own() instanceof EventEmitter && new EventEmitter().emit);
});
it('replaces an export, also for the module itself', () => {
  assert.deepEqual([counter.next(), counter.count], [1, 1]);
  Object.assign(counter, { stepSize: () => 10 });
  assert.equal(counter.next(), 11);
  assert.equal(typeof Object.getOwnPropertyDescriptor(counter, 'next')?.value, 'function');
});
it('has the names of CommonJS', () => assert.equal(require('./counter'), counter));
