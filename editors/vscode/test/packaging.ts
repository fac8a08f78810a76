// Runs the script of `npm run package` as if on other machines, with stubs for rustc and cargo.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";

interface HostMachine {
  host: string;
  hasStaticLibrary?: boolean;
  env?: Record<string, string>;
}

interface Package {
  file: string;
  bytes: Buffer;
  /** The platform in the package's manifest, which is what VS Code reads. */
  label: string | undefined;
  cargoArgs: string;
  warnings: string;
}

export function buildPackageOn(
  { host, hasStaticLibrary = true, env }: HostMachine,
  ...args: string[]
): Package {
  const root = mkdtempSync(join(tmpdir(), "snake-package-"));
  const manifest = { name: "empty", publisher: "snake-lsp", version: "1.0.0", engines: { vscode: "*" } };
  const files = {
    LICENSE: "",
    "snake-lsp": "",
    "editors/vscode/package.json": JSON.stringify(manifest),
    "editors/vscode/README.md": readFileSync("README.md", "utf8"),
    "bin/rustc": `#!/bin/sh\nif [ "$1" = --print ]; then echo ${host}; else ${hasStaticLibrary}; fi\n`,
    "bin/cargo": `#!/bin/sh\necho "$@" > cargo-args\necho '{"executable": "${root}/snake-lsp"}'\n`,
  };
  try {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(root, name)), { recursive: true });
      writeFileSync(join(root, name), text, { mode: 0o755 });
    }
    const cwd = join(root, "editors/vscode");
    const { status, stderr } = spawnSync(process.execPath, [resolve("scripts/package.ts"), ...args], {
      cwd,
      env: { ...env, PATH: [join(root, "bin"), process.env.PATH].join(delimiter) },
      encoding: "utf8",
    });
    assert.equal(status, 0, stderr);
    const file = readdirSync(cwd).find((name) => name.endsWith(".vsix"));
    assert.ok(file);
    execFileSync("python3", ["-m", "zipfile", "--extract", file, "unpacked"], { cwd });
    const packed = readFileSync(join(cwd, "unpacked/extension.vsixmanifest"), "utf8");
    return {
      file,
      bytes: readFileSync(join(cwd, file)),
      label: /TargetPlatform="(.*?)"/.exec(packed)?.[1],
      cargoArgs: readFileSync(join(root, "cargo-args"), "utf8"),
      warnings: stderr,
    };
  } finally {
    rmSync(root, { recursive: true });
  }
}

export const LINUX = "x86_64-unknown-linux-gnu";
