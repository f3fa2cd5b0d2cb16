// modes: node browser
// A WeakRef's target lasts until the microtasks of the turn that made or read it are done.
const kinds = (...refs) => refs.map((ref) => typeof ref.deref()).join();

console.log(kinds(new WeakRef({}), new WeakRef(Symbol('unregistered'))));

let target = {};
const read = new WeakRef(target);
setTimeout(async () => {
  const made = new WeakRef([]);
  read.deref();
  target = undefined;
  await target;
  console.log(kinds(made, read));
});
