import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { alias: { '@': `${import.meta.dirname}/src` } },
  define: { FROM_CONFIG: '7' },
  test: { setupFiles: ['./setup.mts'], env: { COLOR: 'red' } },
});
