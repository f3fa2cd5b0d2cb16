// A promise and its resolving functions keep their state in their objects, beside any properties.
class Task extends Promise {
  steps = [];
}
let settle;
const task = new Task((...both) => (settle = both));
const plain = Promise.withResolvers();
for (const object of [task, plain.promise, plain.resolve, ...settle])
  for (let i = 0; i < 30; i++) object[`key${i}`] = object;

console.log(Object.keys(task).length, Reflect.ownKeys(plain.resolve).slice(0, 3), settle[1].length);
task.then((value) => console.log('task', value, task.key29 === task));
plain.promise.then((value) => console.log('plain', value));
plain.resolve(task);
settle[0]('first');
settle[1]('second');
console.log(Reflect.ownKeys(Object.freeze(new Task(() => {}))), Object.isFrozen(Object.seal([].values())));
