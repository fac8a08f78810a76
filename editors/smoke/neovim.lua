-- Deletes the apple and restores it; diagnostic, hint, lens and hover must update.
-- Arguments: a grid file that has one shortest route, and its minimum move count.

vim.cmd.edit(arg[1])

local function get_displayed_state()
  local hint = vim.lsp.inlay_hint.get({ bufnr = 0 })[1]
  local lens = vim.lsp.codelens.get({ bufnr = 0 })[1]
  local diagnostic = vim.diagnostic.get(0)[1]
  local hover_params = { textDocument = vim.lsp.util.make_text_document_params(), position = { line = 0, character = 0 } }
  local _, response = next(vim.lsp.buf_request_sync(0, "textDocument/hover", hover_params, 1000) or {})
  return {
    hint = hint and hint.inlay_hint.label,
    lens = lens and lens.lens.command.title,
    hover = response and response.result and response.result.contents.value:match("^%*%*(.-)%*%*"),
    code = diagnostic and diagnostic.code,
  }
end

local function wait_for_state(verdict, hover, code)
  local expected = { hint = verdict, lens = verdict, hover = hover, code = code }
  for _ = 1, 200 do
    if vim.deep_equal(get_displayed_state(), expected) then
      return print("Neovim shows " .. verdict .. "\n")
    end
    vim.wait(100)
  end
  error("expected " .. vim.inspect(expected) .. ", but got " .. vim.inspect(get_displayed_state()))
end

assert(vim.wait(20000, function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end), "no server attached")
vim.lsp.codelens.enable(true, { bufnr = 0 })
local move_count_label = arg[2] .. " moves"
local solved_hover = move_count_label .. ", the only shortest route"
local invalid_label = "Invalid: missing apple"
wait_for_state(move_count_label, solved_hover)
vim.cmd([[%s/@/./]])
wait_for_state(invalid_label, invalid_label, "missing-apple")
vim.cmd("silent undo")
wait_for_state(move_count_label, solved_hover)
