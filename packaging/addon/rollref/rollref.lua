-- Listens to chat, and answers /rollref.

local _, addon = ...
local flush, forms, log = addon.flush, addon.forms, addon.log

local IDLE = 30 * 60 -- seconds
local HEARD = {
    "SYSTEM", "SAY", "YELL", "EMOTE", "GUILD", "OFFICER", "PARTY", "PARTY_LEADER",
    "RAID", "RAID_LEADER", "RAID_WARNING", "INSTANCE_CHAT", "INSTANCE_CHAT_LEADER",
}
local ON = "on. Each roll or command adds about 50 KB to Logs/WoWChatLog.txt, or 5 MB for a hundred. "
    .. "You may delete that file while the game is closed. /rollref switches this off, as do 30 idle minutes."
local PAUSED = "paused, because the game hides chat from addons here. Rulings will be late, and rolls unchecked."

local on, lastUsed = false, 0
local locked -- nil until the first look

local function tell(text)
    print("rollref: " .. text)
end

local function use()
    if on then
        lastUsed = GetTime()
        flush.request()
    end
end

local function switchOn()
    on = true
    log.turnOn()
    tell(ON)
    if locked then
        tell(PAUSED)
    end
    use()
end

local function switchOff(why)
    on = false
    flush.cancel()
    tell(why .. " /rollref switches it on.")
end

local function lookRound()
    if locked ~= log.isLocked() then
        locked = log.isLocked()
        if not locked then
            log.owner()
            use()
        else
            log.paused()
            if on then
                tell(PAUSED)
            end
        end
    end
    if on and GetTime() - lastUsed >= IDLE then
        switchOff("off, after 30 minutes with no roll or command.")
    end
end

local function hear(event, text, sender)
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

local function isSecret(value)
    return issecretvalue and issecretvalue(value)
end

local frame = CreateFrame("Frame")
frame:RegisterEvent("PLAYER_LOGIN")
frame:RegisterEvent("PLAYER_LOGOUT")
for _, kind in ipairs(HEARD) do
    frame:RegisterEvent("CHAT_MSG_" .. kind)
end
frame:SetScript("OnEvent", function(_, event, text, sender)
    if event == "PLAYER_LOGIN" then
        log.turnOn()
        C_Timer.After(0, lookRound)
        C_Timer.NewTicker(1, lookRound)
    elseif event == "PLAYER_LOGOUT" then
        log.paused()
    elseif not (isSecret(text) or isSecret(sender)) then
        hear(event, text, sender)
    end
end)

SLASH_ROLLREF1 = "/rollref"
SlashCmdList.ROLLREF = function(typed)
    local word, rest = typed:lower():match("^%s*(%S*)%s*(.-)%s*$")
    if word == "on" or (word == "" and not on) then
        switchOn()
    elseif word == "off" or word == "" then
        switchOff("off.")
    elseif word == "prefix" and rest:match("^%p%p?$") then
        RollrefPrefix = rest
        tell("commands start with " .. rest)
    else
        tell("type /rollref, /rollref on, /rollref off, or /rollref prefix and the sign that commands start with.")
    end
end
