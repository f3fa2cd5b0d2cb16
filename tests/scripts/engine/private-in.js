class Box {
  set #value(_value) {}
  static set #shared(_value) {}
  static has = (object) => [#value in object, #shared in object];
}
console.log(Box.has(new Box()), Box.has(Box), Box.has({ undefined: 1 }));

class Early {
  static #before() {}
  [[#before in {}, #after in { undefined: 1 }]]() {}
  #after;
}
console.log(Object.getOwnPropertyNames(Early.prototype));
