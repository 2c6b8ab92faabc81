-- The addon's own lines in the chat log. profiles/wow.toml reads them.

local _, addon = ...
local log = {}
addon.log = log

-- Whatever a player types is logged after a name or a channel, so no such line can start with this.
local TAG = "#rollref "
local PADDING = (TAG .. ("."):rep(900)):sub(1, 900)
local RETRY = 11 -- seconds

local real, typed = {}, {}
local turnedOn = false

-- A system message of our own goes to this client's chat and log, and to no server.
local function write(text)
    SendSystemMessage(TAG .. text)
end

-- Real rolls go first, so that an emote with the same numbers can never be taken for one of them.
local function writeVerdicts()
    local rolls, emotes = real, typed
    real, typed = {}, {}
    for _, roll in ipairs(rolls) do
        write("real " .. roll)
    end
    for _, emote in ipairs(emotes) do
        write("typed " .. emote)
    end
end

-- A frame later, the line in question is in the log, whether the client logs it before its event or after.
local function queue(verdicts, description)
    if not log.isReadAloud() then
        table.insert(verdicts, description)
        C_Timer.After(0, writeVerdicts)
    end
end

function log.real(description)
    queue(real, description)
end

function log.typed(description)
    queue(typed, description)
end

-- These two also tell the referee that no verdict is outstanding.
function log.owner()
    writeVerdicts()
    write("owner " .. (addon.game.nameOf("player") or ""))
end

function log.paused()
    writeVerdicts()
    write("paused")
end

function log.report(text)
    writeVerdicts()
    write(text)
end

-- Padding ahead of a verdict would do nothing to get that verdict written.
function log.pad()
    writeVerdicts()
    SendSystemMessage(PADDING)
end

function log.isOurs(text)
    return text:sub(1, #TAG) == TAG
end

-- Text-to-speech gets a message before any filter does, so it would read out every line of ours.
function log.isReadAloud()
    return GetCVarBool("textToSpeech") and C_TTSSettings and C_TTSSettings.GetChatTypeEnabled("SYSTEM") or false
end

function log.isWritable()
    return not (addon.game.isLocked() or log.isReadAloud())
end

-- LoggingChat answers only a few calls in ten seconds, from all addons together, and then gives nil.
function log.isOn()
    if C_ChatInfo and C_ChatInfo.IsLoggingChat then
        return C_ChatInfo.IsLoggingChat()
    end
    return turnedOn
end

-- Logging is never switched off and on again, since that loses lines. A call that was refused is made again.
function log.turnOn(whenOn)
    if not log.isOn() and LoggingChat(true) == nil and not log.isOn() then
        C_Timer.After(RETRY, function()
            log.turnOn(whenOn)
        end)
        return
    end
    turnedOn = true
    whenOn()
end

local addFilter = ChatFrameUtil and ChatFrameUtil.AddMessageEventFilter or ChatFrame_AddMessageEventFilter
addFilter("CHAT_MSG_SYSTEM", function(_, _, text)
    return log.isOurs(text)
end)
