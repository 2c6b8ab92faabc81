-- Keeps the log fit for rollref to read. Only the addon of someone who runs rollref has this file, and those it uses.

local _, addon = ...
local flush, forms, game, log, reports = addon.flush, addon.forms, addon.game, addon.log, addon.reports
local host = { HELP = "For quick rulings, /rollref on or /rollref off. If commands start with ?, /rollref prefix ?" }
addon.host = host

local IDLE = 30 * 60 -- seconds
local ON = "on. Each roll or command adds about 50 KB to Logs/WoWChatLog.txt, or 5 MB for a hundred. "
    .. "That filler stays on your computer, and is sent to nobody. "
    .. "You may delete that file while the game is closed. /rollref switches this off, as do 30 idle minutes."
local LOCKED = "paused, because the game hides chat from addons here. Rulings will be late, and rolls unchecked."
local READ_ALOUD = "paused, because text-to-speech would read its lines aloud. "
    .. "To go on, untick System Messages in the text-to-speech settings."

local on, lastUsed = false, 0
local writable -- nil until the first look

local tell = game.tell

local function use()
    if on then
        lastUsed = GetTime()
        flush.request()
    end
end

-- A change of target or of name waits for the next roll, which is when it matters.
local function report()
    if on and log.isWritable() and log.isOn() and reports.write() then
        flush.request()
    end
end

local function tellWhyPaused()
    tell(game.isLocked() and LOCKED or READ_ALOUD)
end

local function switchOn()
    on, lastUsed = true, GetTime()
    tell(ON)
    reports.repeatAll()
    if not log.isWritable() then
        tellWhyPaused()
    end
    log.turnOn(function()
        report()
        use()
    end)
end

local function switchOff(why)
    on = false
    flush.cancel()
    tell(why .. " /rollref switches it on.")
end

local function checkState()
    if writable ~= log.isWritable() then
        writable = log.isWritable()
        if writable then
            log.owner()
            use()
        else
            log.paused()
            if on then
                tellWhyPaused()
            end
        end
    end
    report()
    if on and GetTime() - lastUsed >= IDLE then
        switchOff("off, after 30 minutes with no roll or command.")
    end
end

function host.hear(event, text, sender)
    if event == "CHAT_MSG_SYSTEM" then
        local roll = not log.isOurs(text) and forms.roll(text)
        if roll then
            log.real(roll)
            use()
        end
        return
    end
    local lookalike = event == "CHAT_MSG_EMOTE" and forms.lookalike(text, sender)
    if lookalike then
        log.typed(lookalike)
    end
    if lookalike or forms.isForReferee(text, RollrefPrefix or "!") then
        use()
    end
end

local frame = CreateFrame("Frame")
frame:RegisterEvent("PLAYER_LOGIN")
frame:RegisterEvent("PLAYER_LOGOUT")
frame:SetScript("OnEvent", function(_, event)
    if event == "PLAYER_LOGIN" then
        log.turnOn(function()
            C_Timer.After(0, checkState)
            C_Timer.NewTicker(1, checkState)
        end)
    else
        log.paused()
    end
end)

-- Returns whether it understood.
function host.command(word, rest)
    if word == "on" or (word == "" and not on) then
        switchOn()
    elseif word == "off" or word == "" then
        switchOff("off.")
    elseif word == "prefix" and rest:match("^%p%p?$") then
        RollrefPrefix = rest
        tell("commands start with " .. rest)
    else
        return false
    end
    return true
end
