for (const list of ['Base = class item {}, item', '{ Base = class item {} } = {}, [item] = []', 'Base = 1, [Base]']) {
  try {
    console.log(new Function(list, 'return Base.name')());
  } catch (error) {
    console.log(error.name);
  }
}
