import { test } from "node:test";
import { Workbench } from "./workbench.ts";

test("an untrusted workspace cannot choose the binary", async (context) => {
  const files = {
    "a.snake": "1 5\n321.@\n",
    ".vscode/settings.json": JSON.stringify({ "snake.server.path": "/nowhere/snake-lsp" }),
  };
  const workbench = await Workbench.start(files, { trusted: false });
  context.after(() => workbench.close());
  await workbench.openFile("a.snake");
  await workbench.waitForText(".statusbar-item", "Restricted Mode");
  await workbench.findLens(/^2\smoves/).waitFor();
});
