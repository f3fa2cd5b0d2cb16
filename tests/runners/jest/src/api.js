exports.getUser = async (id) => ({ id, name: 'real' });
exports.Store = class {
  size() {
    return 3;
  }
};
