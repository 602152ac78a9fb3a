"""The style sheet.

Text and lines take the host's own colour and backgrounds are translucent, so one sheet suits any
theme. Hues are pale enough for dark text, and only repeat what a word or a shape already says.
"""

HUES = ("#8ccbf0", "#f2bb4c", "#e6b0cf", "#f3ea72", "#bfb6f8", "#f5a988", "#6fd6b8", "#c5de8a")

_SHEET = """
.karl{font:13px/1.4 system-ui,sans-serif;text-align:left;display:flex;flex-direction:column;
gap:10px;padding:4px 0;overflow-wrap:anywhere;white-space:normal;width:100%;max-width:1200px}
.karl *{box-sizing:border-box;min-width:0}
.karl-title{font-size:16px;font-weight:700}
.karl-muted{opacity:.78;font-size:12px;font-weight:400}
.karl-code{font:12px/1.4 ui-monospace,monospace;white-space:pre-wrap}
.karl-row{display:flex;flex-wrap:wrap;gap:8px}
.karl-grid{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(160px,100%),1fr));gap:8px}
.karl-wide .karl-grid{grid-template-columns:repeat(auto-fill,minmax(min(210px,100%),1fr))}
.karl-box{border:1px solid #8889;border-radius:8px;padding:5px 8px 8px}
.karl-zone{background:#8881}
.karl-rack{border-style:dotted}
.karl-place{margin-bottom:4px;font-weight:700}
.karl-node{min-height:56px;border:1px solid #888;border-radius:5px;padding:5px 7px;
display:flex;flex-direction:column;gap:4px}
.karl-top{display:flex;flex-wrap:wrap;gap:0 8px;justify-content:space-between;align-items:baseline}
.karl-digest{display:flex;flex-direction:column;gap:6px}
.karl-name{font-weight:700}
.karl-pods{display:flex;flex-wrap:wrap;gap:4px;align-items:center}
.karl-pod{--hue:#c8c8c8;display:inline-block;border-radius:10px;padding:0 7px;font-size:12px;
border:1px solid #0006;background:var(--hue);color:#111}
.karl-new{font-weight:700;border-color:#111;box-shadow:0 0 0 1.5px var(--hue)}
.karl-pending,.karl-gone{background:none;color:inherit;border:2px dashed var(--hue)}
.karl-gone{border-style:dotted}
.karl-flag{font-size:11px;border-left:3px solid #e69f00;background:#e69f0026;padding:0 4px}
.karl-good{background:#009e7314;border:1px solid #888}
.karl-best{background:#009e7330;border-color:#009e73;box-shadow:0 0 0 2px #009e73}
.karl-bad{border:1px dashed #d55e00;
background:repeating-linear-gradient(135deg,#d55e0014 0 5px,transparent 5px 11px)}
.karl-verdict{border-top:1px solid #8886;padding-top:4px;display:flex;flex-direction:column;gap:2px}
.karl-bar{height:6px;background:#8884;border-radius:3px}
.karl-fill{height:100%;background:#009e73;border-radius:3px}
.karl-waiting{border:2px dashed #d55e00;display:flex;flex-wrap:wrap;gap:4px 12px;padding:6px 8px}
.karl-legend{display:flex;flex-wrap:wrap;gap:4px 16px;font-size:12px;align-items:center;
padding-left:2px}
.karl-key{display:inline-block;padding:1px 5px;border-radius:3px}
.karl-legend .karl-key{margin-right:3px}
.karl-item{border-left:4px solid #888;background:#8881;padding:5px 10px}
.karl-item-good{border-color:#009e73}
.karl-item-bad{border-color:#d55e00}
.karl-item-warning{border-color:#e69f00}
.karl-scroll{overflow-x:auto}
.karl summary{cursor:pointer;display:list-item}
div.karl table{border-collapse:collapse;margin:0;font-size:12px;color:inherit;table-layout:auto}
div.karl table tbody tr:nth-child(n){background:none}
div.karl table th,div.karl table td{text-align:left!important;vertical-align:top;
padding:3px 14px 3px 0;border-bottom:1px solid #8885;overflow-wrap:break-word}
div.karl table .karl-number{text-align:right!important}
.karl th::first-letter{text-transform:uppercase}
"""

SHEET = _SHEET.replace("\n", "") + "".join(
    f".karl-hue{index}{{--hue:{hue}}}" for index, hue in enumerate(HUES)
)

PAGE_SHEET = ":root{color-scheme:light dark}body{margin:16px}"
