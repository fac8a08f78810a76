// The language ids, and the selection of the documents that are sent to the server.

import * as vscode from "vscode";

export const PUZZLE_LANGUAGE_ID = "snake";
export const ANSWER_LANGUAGE_ID = "snake-answer";
const MARKDOWN_LANGUAGE_ID = "markdown";

/** Quarto, R Markdown and MDX are matched by path, as their language ids depend on other extensions. */
const MARKDOWN_FILTERS = [{ language: MARKDOWN_LANGUAGE_ID }, { pattern: "**/*.{qmd,rmd,Rmd,mdx}" }];
const SNAKE_FENCE = /(?:```|~~~|:::)(?:[ \t{.]*|[ \t]*\{[^{}\n]*(?:\}[ \t]*|\.))snake\b/i;

/**
 * Excludes schemes such as `git`: an old revision of a file must not add diagnostics to the Problems view.
 */
const SCHEMES = ["file", "untitled", "vscode-vfs", "vscode-notebook-cell"];

export const DOCUMENT_SELECTOR = SCHEMES.flatMap((scheme) =>
  [{ language: PUZZLE_LANGUAGE_ID }, { language: ANSWER_LANGUAGE_ID }, ...MARKDOWN_FILTERS].map((filter) => ({
    scheme,
    ...filter,
  })),
);

export function isMarkdown(document: vscode.TextDocument): boolean {
  return vscode.languages.match(MARKDOWN_FILTERS, document) > 0;
}

/** A heuristic only: the server parses the code blocks. */
export function hasSnakeBlock(document: vscode.TextDocument): boolean {
  return isMarkdown(document) && SNAKE_FENCE.test(document.getText());
}

export function containsPuzzles(document: vscode.TextDocument): boolean {
  return (
    SCHEMES.includes(document.uri.scheme) &&
    (document.languageId === PUZZLE_LANGUAGE_ID || hasSnakeBlock(document))
  );
}

/** Updates the `snake.hasBlock` context key, which enables the menus and the key binding. */
export function trackPuzzleEditor(): vscode.Disposable {
  const updateContextKey = (): void => {
    const document = vscode.window.activeTextEditor?.document;
    void vscode.commands.executeCommand("setContext", "snake.hasBlock", document && hasSnakeBlock(document));
  };
  updateContextKey();
  return vscode.Disposable.from(
    vscode.window.onDidChangeActiveTextEditor(updateContextKey),
    vscode.workspace.onDidChangeTextDocument(({ document }) => isMarkdown(document) && updateContextKey()),
  );
}
