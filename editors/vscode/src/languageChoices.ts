// The languages that the user has chosen for files. They persist across reloads.

import * as vscode from "vscode";
import { PUZZLE_LANGUAGE_ID } from "./languages";
import { applyRenames, isWithin, type Renames } from "./renames";

const STORAGE_KEY = "chosenLanguages";
/** Version 0.2 stored the URIs of the chosen puzzle files under this key. */
const LEGACY_STORAGE_KEY = "chosenPuzzleFiles";

export class LanguageChoices {
  /** Language ids by URI. */
  private readonly languages: Map<string, string>;

  constructor(private readonly storage: vscode.Memento) {
    const legacyUris = storage.get<string[]>(LEGACY_STORAGE_KEY, []);
    const legacyEntries = legacyUris.map((uri): [string, string] => [uri, PUZZLE_LANGUAGE_ID]);
    this.languages = new Map(storage.get(STORAGE_KEY, legacyEntries));
  }

  getLanguage(uri: vscode.Uri): string | undefined {
    return this.languages.get(uri.toString());
  }

  setLanguage(uri: vscode.Uri, language: string): void {
    // An untitled URI is reused for unrelated documents.
    if (uri.scheme === "untitled") return;
    this.languages.set(uri.toString(), language);
    this.persistChoices();
  }

  /** Removes the choices for `deletedUris`, and for the files in those directories. */
  removeFiles(deletedUris: readonly vscode.Uri[]): void {
    for (const key of this.languages.keys()) {
      const uri = vscode.Uri.parse(key);
      if (deletedUris.some((deletedUri) => isWithin(uri, deletedUri))) this.languages.delete(key);
    }
    this.persistChoices();
  }

  renameFiles(renames: Renames): void {
    for (const [key, language] of [...this.languages]) {
      this.languages.delete(key);
      this.languages.set(applyRenames(vscode.Uri.parse(key), renames).toString(), language);
    }
    this.persistChoices();
  }

  private persistChoices(): void {
    void this.storage.update(STORAGE_KEY, [...this.languages]);
  }
}
