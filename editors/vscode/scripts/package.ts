// Builds the server, and packages it with the extension into a VSIX for the host platform. Use `--profile
// dist` for published packages.

import { createVSIX } from "@vscode/vsce";
import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";

const repositoryRoot = join("..", "..");

/** VS Code's platform name for each Rust target. Node.js's names do not distinguish musl from glibc. */
const VSCODE_PLATFORMS: [RegExp, string][] = [
  [/^x86_64-.*-windows-/, "win32-x64"],
  [/^aarch64-.*-windows-/, "win32-arm64"],
  [/^x86_64-apple-darwin$/, "darwin-x64"],
  [/^aarch64-apple-darwin$/, "darwin-arm64"],
  [/^x86_64-.*-linux-gnu$/, "linux-x64"],
  [/^aarch64-.*-linux-gnu$/, "linux-arm64"],
  [/^(arm|thumb).*-linux-gnueabihf$/, "linux-armhf"],
  [/^x86_64-.*-linux-musl$/, "alpine-x64"],
  [/^aarch64-.*-linux-musl$/, "alpine-arm64"],
];

const STATIC_CRT_FLAGS = ["-C", "target-feature=+crt-static"];

/** The Rust target that the server is built for. */
function getHostTarget(): string {
  return execFileSync("rustc", ["--print", "host-tuple"], { cwd: repositoryRoot, encoding: "utf8" }).trim();
}

/**
 * Tests static linking with an empty program. Fedora, for example, installs no static C library by default.
 */
function canLinkStatically(): boolean {
  const outputDirectory = mkdtempSync(join(tmpdir(), "snake-lsp-"));
  const args = ["-", "--out-dir", outputDirectory, ...STATIC_CRT_FLAGS];
  const { status } = spawnSync("rustc", args, { cwd: repositoryRoot, input: "fn main() {}" });
  rmSync(outputDirectory, { recursive: true });
  return status === 0;
}

/** Links statically where possible, so that the server does not depend on the user's C library. */
function getLinkerFlags(hostTarget: string): string[] {
  // On macOS, the system library is always linked dynamically.
  if (hostTarget.endsWith("-darwin")) return [];
  if (canLinkStatically()) return ["--", ...STATIC_CRT_FLAGS];
  console.warn("There is no static C library here, so the server may not run on older systems.");
  return [];
}

/** Returns the path of the binary. */
function buildServer(hostTarget: string, profile: string): string {
  const args = [
    "rustc",
    `--profile=${profile}`,
    "--locked",
    "--bin",
    "snake-lsp",
    "--message-format=json-render-diagnostics",
    ...getLinkerFlags(hostTarget),
  ];
  const messages = execFileSync("cargo", args, {
    cwd: repositoryRoot,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
    maxBuffer: 1 << 26,
  });
  const binaryPath = messages
    .trim()
    .split("\n")
    .map((line) => (JSON.parse(line) as { executable?: string | null }).executable)
    .findLast(Boolean);
  if (!binaryPath) throw new Error("cargo built no binary");
  return binaryPath;
}

/**
 * VS Code loads the images of an extension's README only from HTTPS URLs, not from the package. Returns the
 * URL of this directory on GitHub Actions, and undefined elsewhere.
 */
function getImagesBaseUrl(): string | undefined {
  const { GITHUB_SERVER_URL: serverUrl, GITHUB_REPOSITORY: repository, GITHUB_SHA: commit } = process.env;
  return serverUrl && repository && commit
    ? `${serverUrl}/${repository}/raw/${commit}/editors/vscode`
    : undefined;
}

const { profile } = parseArgs({ options: { profile: { type: "string", default: "release" } } }).values;
const hostTarget = getHostTarget();
const serverPath = buildServer(hostTarget, profile);
mkdirSync("server", { recursive: true });
copyFileSync(serverPath, join("server", basename(serverPath)));
copyFileSync(join(repositoryRoot, "LICENSE"), "LICENSE");

const platform = VSCODE_PLATFORMS.find(([pattern]) => pattern.test(hostTarget))?.[1];
if (!platform)
  console.warn(`VS Code has no name for ${hostTarget}, so the package is not labelled with a platform.`);
const baseImagesUrl = getImagesBaseUrl();
await createVSIX({
  target: platform,
  packagePath: `snake-lsp-${platform ?? hostTarget}.vsix`,
  dependencies: false,
  allowMissingRepository: true,
  baseImagesUrl,
  rewriteRelativeLinks: baseImagesUrl !== undefined,
});
