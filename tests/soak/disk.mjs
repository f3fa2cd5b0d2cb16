// A small disk, in the folder `disk` of a service.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';

const SIZE = 2 << 20;

/** `scope.first` takes what must be undone before the service's folder can go. */
export function mountDisk(scope, service) {
  mkdirSync(service.path('disk'));
  execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${SIZE}`, 'soak', service.path('disk')]);
  scope.first(async () => {
    await service.kill();
    execFileSync('umount', ['--lazy', service.path('disk')]);
  });
}

export function fillDisk(service) {
  assert.throws(() => service.write('disk/filler', Buffer.alloc(2 * SIZE)), { code: 'ENOSPC' });
}
