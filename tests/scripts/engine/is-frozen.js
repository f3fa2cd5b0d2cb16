const logged = (target) => new Proxy(target, new Proxy({}, { get: (_, trap) => void console.log(trap) }));
console.log(Object.isFrozen(logged({ x: 1 })), Object.isSealed(logged(Object.seal({ x: 1 }))));
