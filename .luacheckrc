std = "min"
max_line_length = 100
files["lua/karl/*webhook*.lua"] = { std = "+ngx_lua" }
files["tests/lua"] = { std = "+busted" }
