// The text of a function that has no source is one line, and making it runs none of a script's code.
const show = (fn) => console.log(Function.prototype.toString.call(fn));
const refuse = () => {
  throw new Error('a script ran');
};

show(Math.max);
show(Map);
show(Function.prototype);
show(RegExp.prototype[Symbol.match]);
show(Object.getOwnPropertyDescriptor(Map.prototype, 'size').get);
show(show.bind());
show(Math.max.bind());
show(new Proxy(show, { get: refuse, getOwnPropertyDescriptor: refuse }));
for (const name of [{ get: refuse }, { value: Symbol() }, { value: { toString: refuse } }])
  show(Object.defineProperty(Proxy.revocable({}, {}).revoke, 'name', name));
