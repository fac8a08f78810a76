;;; snake-puzzle-mode.el --- Snake puzzles with Eglot  -*- lexical-binding: t -*-

;;; Commentary:

;; Emacs 29 or later.  Load this file from your init file, with snake-lsp on your PATH.
;; Eglot has no code lenses, so the move count is an inlay hint after each header.
;; The name avoids a conflict with `snake-mode', the game that comes with Emacs.

;;; Code:

(require 'eglot)

(define-derived-mode snake-puzzle-mode prog-mode "Snake"
  "Major mode for snake puzzles."
  (setq-local comment-start "// ")
  (setq-local font-lock-defaults
              '((("//.*" . font-lock-comment-face)
                 ("#" . font-lock-keyword-face)
                 ("@" . font-lock-string-face))
                t)))

(add-to-list 'auto-mode-alist '("\\.[sS][nN][aA][kK][eE]\\'" . snake-puzzle-mode))
(add-to-list 'eglot-server-programs '((snake-puzzle-mode :language-id "snake") "snake-lsp" "serve"))
(add-hook 'snake-puzzle-mode-hook #'eglot-ensure)

(provide 'snake-puzzle-mode)
;;; snake-puzzle-mode.el ends here
