// What `npm run package` makes on each kind of machine.

import assert from "node:assert/strict";
import { test } from "node:test";
import { LINUX, buildPackageOn } from "./packaging.ts";

for (const [host, expected] of [
  [LINUX, "linux-x64"],
  ["aarch64-unknown-linux-gnu", "linux-arm64"],
  ["armv7-unknown-linux-gnueabihf", "linux-armhf"],
  ["x86_64-alpine-linux-musl", "alpine-x64"],
  ["aarch64-unknown-linux-musl", "alpine-arm64"],
  ["x86_64-apple-darwin", "darwin-x64"],
  ["aarch64-apple-darwin", "darwin-arm64"],
  ["x86_64-pc-windows-msvc", "win32-x64"],
  ["aarch64-pc-windows-msvc", "win32-arm64"],
] as const) {
  test(`a package built on ${host} is labelled ${expected}`, () => {
    const { file, label } = buildPackageOn({ host });
    assert.deepEqual({ file, label }, { file: `snake-lsp-${expected}.vsix`, label: expected });
  });
}

test("a platform that VS Code has no name for gets no label", () => {
  const host = "armv7-alpine-linux-musleabihf";
  const { file, label, warnings } = buildPackageOn({ host });
  assert.deepEqual({ file, label }, { file: `snake-lsp-${host}.vsix`, label: undefined });
  assert.match(warnings, /not labelled/);
});

test("the C library is static only where there is a static one", () => {
  assert.match(buildPackageOn({ host: LINUX }).cargoArgs, /\+crt-static/);
  const { cargoArgs, warnings } = buildPackageOn({ host: LINUX, hasStaticLibrary: false });
  assert.doesNotMatch(cargoArgs, /crt-static/);
  assert.match(warnings, /no static C library/);
});

test("the profile is `release` unless another is asked for", () => {
  assert.match(buildPackageOn({ host: LINUX }).cargoArgs, /--profile=release /);
  assert.match(buildPackageOn({ host: LINUX }, "--profile", "dist").cargoArgs, /--profile=dist /);
});
