--- Only until webhook.lua requires `karl._call`.
return require("karl._call")
