"""The style sheet.

Text and lines take the host's own colour and backgrounds are translucent, so one sheet suits any
theme. Hues are pale enough for dark text, and only repeat what a word or a shape already says.
`--c` is the colour of a verdict: Okabe and Ito's blue, green and vermilion, and violet for a doubt.
"""

from string import ascii_uppercase

HUES = (
    *("#8ccbf0", "#f2bb4c", "#e6b0cf", "#f3ea72", "#bfb6f8", "#f5a988"),
    *("#6fd6b8", "#c5de8a", "#f88fa6", "#a6ecf2", "#cfa97e", "#86a8f4"),
)
_HEATS = (0.06, 0.3, 0.58, 0.85, 1)

_SHEET = """
.karl{font:13px/1.4 system-ui,sans-serif;text-align:left;display:flex;flex-direction:column;
gap:10px;padding:4px 0;overflow-wrap:anywhere;white-space:normal;width:100%;max-width:1200px;
--c:40,130,210}
.karl *{box-sizing:border-box;min-width:0}
.karl-good,.karl-best,.karl-item-good{--c:0,158,115}
.karl-bad,.karl-item-bad,.karl-entry>.karl-stuck{--c:213,94,0}
.karl-out,.karl-item-plain{--c:136,136,136}
.karl-warning,.karl-item-warning{--c:230,159,0}
.karl-unsure,.karl-item-unsure{--c:150,110,230}
.karl-answer{border-left:6px solid rgb(var(--c));background:rgba(var(--c),.1);padding:6px 10px}
.karl-answer.karl-unsure,.karl-item.karl-item-unsure{border-left-style:dotted}
.karl-title{font-size:16px;font-weight:700}
.karl-name{font-weight:700}
.karl-muted{opacity:.78;font-size:12px;font-weight:400}
.karl-code{font:12px/1.4 ui-monospace,monospace;white-space:pre-wrap}
.karl-row{display:flex;flex-wrap:wrap;gap:8px}
.karl-grid{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(190px,100%),1fr));gap:8px}
.karl-wide .karl-grid{grid-template-columns:repeat(auto-fill,minmax(min(220px,100%),1fr))}
.karl-box{border:1px solid #8889;border-radius:8px;padding:5px 8px 8px}
.karl-zone{background:#8881}
.karl-rack{border-style:dotted}
.karl-place{margin-bottom:4px;font-weight:700}
.karl-node{min-height:56px;border:1px solid #888;border-radius:5px;padding:5px 7px;
display:flex;flex-direction:column;gap:4px}
.karl-key{display:inline-block;padding:0 5px;border-radius:3px;border:1px solid #888}
.karl-top{display:flex;flex-wrap:wrap;gap:0 8px;justify-content:space-between;align-items:baseline}
:is(.karl-node,.karl-key):is(.karl-good,.karl-out,.karl-unsure){background:rgba(var(--c),.12)}
:is(.karl-node,.karl-key).karl-best{background:rgba(var(--c),.2);border-color:rgb(var(--c));
box-shadow:0 0 0 2px rgb(var(--c))}
:is(.karl-node,.karl-key).karl-bad{border:1px dashed rgb(var(--c));
background:repeating-linear-gradient(135deg,rgba(var(--c),.09) 0 5px,transparent 5px 11px)}
:is(.karl-node,.karl-key).karl-out{border-style:dashed;background:#8883}
:is(.karl-node,.karl-key).karl-unsure{border:2px dotted rgb(var(--c));box-shadow:none}
.karl-verdict{border-top:1px solid #8886;padding-top:4px;display:flex;flex-direction:column;gap:2px}
.karl-pods{display:flex;flex-wrap:wrap;gap:4px;align-items:center}
.karl-pod,.karl-tint{--hue:#c8c8c8}
.karl-pod{display:inline-block;border-radius:10px;padding:0 7px;font-size:12px;
border:1px solid #0006;background:var(--hue);color:#111}
.karl-new{font-weight:700;border-color:#111;box-shadow:0 0 0 1.5px var(--hue)}
.karl-stuck{font-weight:700;border-color:#111;box-shadow:0 0 0 2px rgb(var(--c))}
.karl-pending,.karl-gone,.karl-harmed{background:none;color:inherit;border:2px dashed var(--hue)}
.karl-gone{border-style:dotted}
.karl-harmed{font-weight:700;border:2px dotted #d55e00}
.karl-flag{font-size:11px;border-left:3px solid #e69f00;background:#e69f0026;padding:0 4px}
.karl-gauges{display:grid;grid-template-columns:auto 1fr auto;gap:0 6px;align-items:center;
font-size:12px;line-height:1.25;white-space:nowrap}
.karl-gauges>:nth-child(3n){text-align:right;min-width:2.6em}
.karl-bar{--load:#2882d2;display:flex;height:9px;background:#8883;border-radius:2px;overflow:hidden}
.karl-full{outline:1.5px solid}
.karl-fill{background:var(--load)}
.karl-added{background:repeating-linear-gradient(135deg,var(--load) 0 2px,#2882d250 2px 4px)}
.karl-freed{border:1px solid var(--load)}
.karl-sample{width:36px;flex:none}
.karl-zones{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(290px,100%),1fr));gap:8px;
--cell:13px}
.karl-dense{--cell:9px}
.karl-pool{border-top:1px solid #8886;margin-top:7px;padding-top:4px}
.karl-pair{display:grid;grid-template-columns:1fr 1fr;gap:0 14px}
.karl-pair.karl-place{margin:6px 0 -3px;font-size:12px}
.karl-cells{display:flex;flex-wrap:wrap;gap:3px;align-content:start;padding:2px 0}
.karl-dense .karl-cells{gap:2px}
.karl-cells>span{display:contents}
.karl-cells i{width:var(--cell,13px);height:var(--cell,13px);border-radius:1px;flex:none;
background:var(--mark,none),rgba(var(--c),var(--heat,0));border:1px solid rgba(var(--c),.6)}
.karl-cells .karl-heat4 i{border-color:currentColor}
.karl-cells .karl-tint i{background:var(--mark,none),var(--hue);border-color:#0005}
.karl-tint i::after{content:var(--letter,"");display:block;text-align:center;color:#111;
font:calc(var(--cell,13px) - 3px)/1.1 system-ui,sans-serif}
.karl-cells .karl-blank i{border-color:#888}
.karl-cells .karl-absent i{background:var(--mark,none);border:2px dotted rgb(var(--c))}
.karl-cells .karl-unsure i{transform:rotate(45deg) scale(.85)}
.karl-cells :is(.karl-bad,.karl-warning) i{border-radius:50%}
.karl-cells .karl-best i,.karl-cells i:hover{outline:2px solid}
.karl-cells .karl-out{--mark:linear-gradient(135deg,#0000 43%,currentColor 0 57%,#0000 0)}
.karl-gains{--mark:radial-gradient(currentColor 22%,#0000 30%)}
.karl-outcomes{display:flex;flex-direction:column;gap:2px;padding-left:2px}
.karl-outcomes .karl-entry{gap:8px}
.karl-waiting{border:2px dashed #e69f00;display:flex;flex-wrap:wrap;gap:4px 12px;padding:6px 8px}
.karl-legend,.karl-totals{display:flex;flex-wrap:wrap;gap:5px 16px;padding-left:2px}
.karl-legend{font-size:12px;gap:5px 12px}
.karl-entry{display:flex;gap:5px;align-items:center}
.karl-entry>:is(.karl-pod,.karl-key,.karl-flag,.karl-cells){flex:none;max-width:70%}
.karl-item{border-left:4px solid rgb(var(--c));background:#8881;padding:5px 10px}
.karl-item>div+div{padding-left:12px}
.karl-item>div+div,.karl td>div{white-space:pre-wrap}
details>.karl-item{margin-top:10px}
.karl-scroll{overflow-x:auto}
.karl summary{cursor:pointer;display:list-item}
div.karl table{border-collapse:collapse;margin:0;font-size:12px;color:inherit;table-layout:auto}
div.karl table tbody tr:nth-child(n){background:none}
div.karl table th,div.karl table td{text-align:left!important;vertical-align:top;
padding:3px 14px 3px 0;border-bottom:1px solid #8885;overflow-wrap:break-word}
div.karl table .karl-number{text-align:right!important}
.karl th::first-letter{text-transform:uppercase}
"""

SHEET = (
    _SHEET.replace("\n", "")
    + "".join(
        f".karl .karl-hue{index}{{--hue:{hue};--letter:'{ascii_uppercase[index]}'}}"
        for index, hue in enumerate(HUES)
    )
    + "".join(f".karl-heat{index}{{--heat:{heat}}}" for index, heat in enumerate(_HEATS))
)

PAGE_SHEET = ":root{color-scheme:light dark}body{margin:16px}"
