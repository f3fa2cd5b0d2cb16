module.exports = {
  moduleNameMapper: { '^@/(.*)$': '<rootDir>/src/$1' },
  setupFilesAfterEnv: ['<rootDir>/setup.js'],
  globals: { FROM_CONFIG: 7 },
};
