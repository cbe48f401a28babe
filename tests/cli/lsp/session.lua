-- Edits as a person would, and prints what Neovim showed. It saves nothing.
local seen = {}

local function await(what, condition)
  assert(vim.wait(60000, condition, 10), "Neovim never showed " .. what)
end

local function type_into(path, lines)
  vim.cmd.edit(path)
  vim.api.nvim_buf_set_lines(0, 0, -1, false, lines)
end

local function underlined(code)
  await(code, function()
    return vim.iter(vim.diagnostic.get(0)):any(function(it) return it.code == code end)
  end)
  return vim.tbl_map(function(it)
    local text = vim.api.nvim_buf_get_text(0, it.lnum, it.col, it.end_lnum, it.end_col, {})[1]
    return { vim.diagnostic.severity[it.severity], it.code, text }
  end, vim.diagnostic.get(0))
end

type_into("src/domain/order.ts", { "/* é😀 */ import '../db/client';" })
seen.typed = underlined("layer")
seen.reason = vim.split(vim.diagnostic.get(0)[1].message, "\n")[2]

type_into("src/ui/page.ts", { "import { client } from '../db/client';", "let a: typeof client;" })
underlined("layer")
vim.lsp.buf.code_action({ apply = true })
await("the fix", function() return #vim.diagnostic.get(0) == 0 end)
seen.fixed = vim.fn.getline(1)

local client = vim.lsp.get_clients()[1]
local rename = { oldUri = vim.uri_from_fname(vim.fs.abspath("src/domain/order.ts")) }
rename.newUri = rename.oldUri:gsub("order%.ts$", "sale.ts")
local answer = client:request_sync("workspace/willRenameFiles", { files = { rename } }, 60000)
vim.lsp.util.apply_workspace_edit(answer.result, client.offset_encoding)
vim.cmd.edit("src/db/client.ts")
seen.renamed = vim.fn.getline(1)
vim.cmd("edit!")

type_into(".claude/code-kit.json", { '{"version": 1, "layer": []}' })
seen.config = underlined("config")

-- Nothing tells the server of this.
vim.cmd.edit("src/domain/order.ts")
assert(vim.system({ "git", "switch", "other" }):wait().code == 0)
seen.switched = underlined("cycle")

io.stdout:write(vim.json.encode(seen))
