-- Neovim 0.12. Copy this file to ~/.config/nvim/plugin/, with snake-lsp on your PATH.

vim.filetype.add({ pattern = { [".*%.[sS][nN][aA][kK][eE]"] = "snake" } })

vim.lsp.config("snake", {
  cmd = { "snake-lsp", "serve" },
  filetypes = { "snake" },
  root_markers = { "snake.toml", ".git" },
  init_options = { inlayHints = true },
  on_attach = function(_, buffer)
    vim.bo[buffer].commentstring = "// %s"
    -- The hint shows the move count. For a lens that `grx` runs, add
    -- vim.lsp.codelens.enable(true, { bufnr = buffer })
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end,
})
vim.lsp.enable("snake")
