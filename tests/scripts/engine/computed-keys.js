// A computed key is converted once, before its value is evaluated.
const log = [];
const key = (name) => ({ toString: () => (log.push(`key ${name}`), name) });
const object = { [key('a')]: log.push('value a'), [key('b')]: () => {}, [key('c')]: class {} };
console.log(log.join(), object.b.name, object.c.name);

const parts = ['before'];
console.log(Object.keys({ [parts]: parts.pop() }).join());
