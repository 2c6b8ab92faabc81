-- As much of the game's frames as the addon may use. Any other kind, method, template, script or event is an error.

local widgets = {}
local all, states = {}, {} -- The addon holds a widget, and only the tests see its state.

local function set(words)
    local found = {}
    for word in words:gmatch("%S+") do
        found[word] = true
    end
    return found
end

local EVENTS = set([[PLAYER_LOGIN PLAYER_LOGOUT CHAT_MSG_SYSTEM CHAT_MSG_SAY CHAT_MSG_YELL CHAT_MSG_EMOTE CHAT_MSG_GUILD
    CHAT_MSG_OFFICER CHAT_MSG_PARTY CHAT_MSG_PARTY_LEADER CHAT_MSG_RAID CHAT_MSG_RAID_LEADER CHAT_MSG_RAID_WARNING
    CHAT_MSG_INSTANCE_CHAT CHAT_MSG_INSTANCE_CHAT_LEADER]])
local POINTS = set("TOPLEFT TOP LEFT RIGHT BOTTOMLEFT BOTTOM")
local FONTS = set("GameFontHighlightSmall GameFontNormalSmall GameFontNormalLarge")
local LAYERS = set("BACKGROUND OVERLAY")
local SCRIPTS = set("OnEvent OnDragStart OnDragStop OnMouseWheel")
local REGION = "SetPoint SetAllPoints ClearAllPoints SetSize SetWidth Show Hide SetShown SetAlpha GetLeft GetTop "
local FRAME = REGION .. [[RegisterEvent SetScript CreateFontString CreateTexture SetScale SetMovable EnableMouse
    EnableMouseWheel SetClampedToScreen RegisterForDrag StartMoving StopMovingOrSizing ]]
local KINDS = {
    Frame = set(FRAME),
    Button = set(FRAME .. "SetText"),
    StatusBar = set(FRAME .. "SetStatusBarTexture SetStatusBarColor SetMinMaxValues SetValue"),
    FontString = set(REGION .. "SetText SetWordWrap SetJustifyH"),
    Texture = set(REGION .. "SetTexture SetColorTexture"),
}

local methods = {}

local function new(kind, parent)
    local allowed = assert(KINDS[kind], kind)
    local widget = setmetatable({}, {
        __index = function(self, name)
            if name:find("^%u") then
                assert(allowed[name], kind .. " has no " .. name)
                return function(_, ...) return methods[name](states[self], ...) end
            end
        end,
    })
    states[widget] = { kind = kind, widget = widget, parent = states[parent], shown = true, events = {}, scripts = {} }
    table.insert(all, states[widget])
    return widget
end

-- Each of these takes values of these types, and keeps them under these names.
for name, arguments in pairs({
    SetSize = "width:number height:number", SetWidth = "width:number", SetShown = "shown:boolean",
    SetAlpha = "alpha:number", SetScale = "scale:number", SetMovable = "movable:boolean", EnableMouse = "mouse:boolean",
    EnableMouseWheel = "wheel:boolean", SetClampedToScreen = "clamped:boolean", RegisterForDrag = "drags:string",
    SetText = "text:string", SetWordWrap = "wraps:boolean", SetJustifyH = "justified:string",
    SetStatusBarTexture = "file:string", SetMinMaxValues = "least:number most:number", SetValue = "value:number",
    SetStatusBarColor = "red:number green:number blue:number opacity:number",
    SetColorTexture = "red:number green:number blue:number opacity:number",
}) do
    local wanted = {}
    for key, kind in arguments:gmatch("(%a+):(%a+)") do
        table.insert(wanted, { key, kind })
    end
    methods[name] = function(state, ...)
        for place, each in ipairs(wanted) do
            state[each[1]] = select(place, ...)
            assert(type(state[each[1]]) == each[2], name)
        end
    end
end

function methods.Show(state) state.shown = true end
function methods.Hide(state) state.shown = false end
function methods.SetTexture(state, file) state.file = file end
function methods.SetAllPoints(_, other) assert(states[other]) end
function methods.ClearAllPoints(state) state.x, state.y = nil, nil end
function methods.GetLeft(state) return state.x end
function methods.GetTop(state) return state.y end
function methods.StartMoving(state) state.moving = assert(state.movable and state.mouse and state.drags) end
function methods.StopMovingOrSizing(state) state.moving = false end
function methods.RegisterEvent(state, event) state.events[event] = assert(EVENTS[event], event) end

function methods.SetPoint(state, point, other, otherPoint, x, y)
    assert(POINTS[point] and states[other] and POINTS[otherPoint])
    state.x, state.y = x + 0, y + 0
end

function methods.SetScript(state, name, script)
    assert(SCRIPTS[name] or (name == "OnClick" and state.kind == "Button"), name)
    state.scripts[name] = script
end

function methods.CreateFontString(state, name, layer, font)
    assert(not name and LAYERS[layer] and FONTS[font])
    return new("FontString", state.widget)
end

function methods.CreateTexture(state, name, layer)
    assert(not name and LAYERS[layer])
    return new("Texture", state.widget)
end

function widgets.CreateFrame(kind, name, parent, template)
    assert(not name and KINDS[kind].SetScript and (not template or template == "UIPanelButtonTemplate"), template)
    local frame = new(kind, parent)
    states[frame].template = template
    return frame
end

widgets.UIParent = new("Frame")

function widgets.run(state, script, ...)
    state.scripts[script](state.widget, ...)
end

function widgets.fire(event, ...)
    for _, state in ipairs(all) do
        if state.events[event] then
            widgets.run(state, "OnEvent", event, ...)
        end
    end
end

-- The place is on the screen, and a frame gives its own in its own scale.
function widgets.move(state, left, top)
    assert(state.moving)
    state.x, state.y = left / state.scale, top / state.scale
end

local function isVisible(state)
    return not state or (state.shown and isVisible(state.parent))
end

function widgets.shown(kind, parent)
    local found = {}
    for _, state in ipairs(all) do
        if state.kind == kind and (not parent or state.parent == parent) and isVisible(state) then
            table.insert(found, state)
        end
    end
    return found
end

return widgets
