;;; emacs.el --- Deletes the apple; hint and diagnostic must update  -*- lexical-binding: t -*-

(defun snake-smoke-get-displayed-text ()
  "Return the texts of the buffer's inlay hints and diagnostics."
  (flymake-start)
  (eglot--update-hints-1 (point-min) (point-max))
  (accept-process-output nil 0.2)
  (concat (mapconcat (lambda (overlay) (or (overlay-get overlay 'before-string) (overlay-get overlay 'after-string) ""))
                     (overlays-in (point-min) (point-max)))
          (mapconcat #'flymake-diagnostic-text (flymake-diagnostics))))

(defun snake-smoke-wait-for-text (text)
  "Wait until TEXT is displayed."
  (let ((remaining-attempts 100))
    (while (not (string-search text (snake-smoke-get-displayed-text)))
      (when (zerop (setq remaining-attempts (1- remaining-attempts)))
        (error "Expected %S, but got %S" text (snake-smoke-get-displayed-text)))))
  (message "Emacs shows %s" text))

(find-file (pop command-line-args-left))
;; `eglot-ensure' waits for the command loop, which batch mode does not have.
(run-hooks 'post-command-hook)
(snake-smoke-wait-for-text "6 moves")
(search-forward "@")
(replace-match ".")
(eglot--signal-textDocument/didChange)
(snake-smoke-wait-for-text "Invalid: missing apple")
(snake-smoke-wait-for-text "the board has no apple")
