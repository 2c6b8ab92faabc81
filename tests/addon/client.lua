-- As much of the game's interface as the addon may use. Any other global is an error.

local game, widgets = ...
local filters, timers = {}, {}
local SECRET = newproxy() -- like the game's, it allows nothing but being passed on
local api = { SlashCmdList = {}, RANDOM_ROLL_RESULT = game.wording, print = game.show }
local client = { api = api }

for _, name in ipairs({ "ipairs", "math", "pcall", "select", "string", "table", "tonumber", "type" }) do
    api[name] = _G[name]
end

local function after(seconds, callback)
    table.insert(timers, { due = game.now + seconds, callback = callback })
end

local function every(seconds, callback)
    after(seconds, function()
        every(seconds, callback)
        callback()
    end)
end

local function addFilter(event, filter)
    assert(event == "CHAT_MSG_SYSTEM")
    table.insert(filters, filter)
end

api.C_Timer = { After = after, NewTicker = every }
api.GetTime = function() return game.now end
api.UnitName = game.unit_name
api.UnitIsGroupLeader = function(unit) return game.is_among(unit, game.leaders) end
api.UnitIsGroupAssistant = function(unit) return game.is_among(unit, game.assistants) end
api.UnitIsConnected = function(unit) return not game.is_among(unit, game.offline) end
api.UnitIsPlayer = function(unit) return game.unit(unit) ~= nil and not game.is_among(unit, game.creatures) end
api.IsInRaid = function() return game.in_raid end
api.GetNumGroupMembers = game.group_size
api.GetNormalizedRealmName = function() return "MoonGuard" end
api.UNKNOWNOBJECT = "Unknown"
api.RandomRoll = game.random_roll
api.CreateFrame, api.UIParent = widgets.CreateFrame, widgets.UIParent
api.GetCVarBool = function(name) return name == "textToSpeech" and game.speaks end
api.C_TTSSettings = { GetChatTypeEnabled = function(kind) return kind == "SYSTEM" and game.speaks_system end }
api.LoggingChat = game.logging_chat
api.SendSystemMessage = game.system_message

local chatBox = { Insert = function(_, text) game.typing = game.typing .. text end }
local function activeChatBox() return game.typing and chatBox end
local function openChat(text) game.typing = text end

local absent = { RollrefPrefix = true, RollrefSettings = true, TRP3_API = true }
if game.modern then
    api.ChatFrameUtil = { AddMessageEventFilter = addFilter, GetActiveWindow = activeChatBox, OpenChat = openChat }
    api.C_ChatInfo = { InChatMessagingLockdown = function() return game.locked end }
    api.issecretvalue = function(value) return value == SECRET end
else
    api.ChatFrame_AddMessageEventFilter = addFilter
    api.ChatEdit_GetActiveWindow, api.ChatFrame_OpenChat = activeChatBox, openChat
    api.C_ChatInfo = {}
    absent.ChatFrameUtil, absent.issecretvalue = true, true
end
if game.tells_logging then
    api.C_ChatInfo.IsLoggingChat = function() return game.logging end
end
if game.surname then
    api.RegionalUniqueNamesEnabled = function() return true end
else
    absent.RegionalUniqueNamesEnabled = true
end
setmetatable(api, { __index = function(_, name) assert(absent[name], "the game has no " .. name) end })

function client.addTotalRP()
    api.TRP3_API = { register = { getUnitRPName = game.role_play_name } }
end

local shared = {}
function client.load(source, name)
    setfenv(assert(loadstring(source, name)), api)("rollref", shared)
end

-- Returns whether the chat window shows the message.
function client.fire(event, text, sender)
    if game.locked and text then
        text, sender = SECRET, SECRET
    end
    widgets.fire(event, text, sender)
    for _, filter in ipairs(event == "CHAT_MSG_SYSTEM" and not game.locked and filters or {}) do
        if filter({}, event, text, sender) then
            return false
        end
    end
    return true
end

function client.frame()
    local waiting = timers
    timers = {}
    for _, timer in ipairs(waiting) do
        if timer.due <= game.now then
            timer.callback()
        else
            table.insert(timers, timer)
        end
    end
end

return client
