exports.mochaHooks = {
  beforeEach() {
    this.fromRoot = true;
  },
};
