-- The addon's own lines in the chat log. profiles/wow.toml reads them.

local _, addon = ...
local log = {}
addon.log = log

-- Whatever a player types is logged after a name or a channel, so no such line can start with this.
local TAG = "#rollref "
local PADDING = (TAG .. ("."):rep(200)):sub(1, 200)

local real, typed = {}, {}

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
    table.insert(verdicts, description)
    C_Timer.After(0, writeVerdicts)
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
    write("owner " .. UnitName("player"))
end

function log.paused()
    writeVerdicts()
    write("paused")
end

-- Padding ahead of a verdict would do nothing to get that verdict written.
function log.pad()
    writeVerdicts()
    SendSystemMessage(PADDING)
end

function log.isOurs(text)
    return text:sub(1, #TAG) == TAG
end

-- In dungeons, raids and matches, addons can neither read chat nor hide it.
function log.isLocked()
    return C_ChatInfo and C_ChatInfo.InChatMessagingLockdown and C_ChatInfo.InChatMessagingLockdown() or false
end

-- Never off and on again: that loses lines.
function log.turnOn()
    if not LoggingChat() then
        LoggingChat(true)
    end
end

local addFilter = ChatFrameUtil and ChatFrameUtil.AddMessageEventFilter or ChatFrame_AddMessageEventFilter
addFilter("CHAT_MSG_SYSTEM", function(_, _, text)
    return log.isOurs(text)
end)
