-- Who is in the group, and the calls that differ between the game's flavours.

local _, addon = ...
local game = {}
addon.game = game

function game.isSecret(value)
    return issecretvalue and issecretvalue(value) or false
end

-- In dungeons, raids and matches, addons can neither read chat nor hide it.
function game.isLocked()
    return C_ChatInfo and C_ChatInfo.InChatMessagingLockdown and C_ChatInfo.InChatMessagingLockdown() or false
end

-- In such a flavour a name has two words, and no realm.
function game.namesHaveSurnames()
    return RegionalUniqueNamesEnabled and RegionalUniqueNamesEnabled()
end

-- Gives a name with its realm or surname in one spelling, so that a namesake on another realm is someone else.
function game.identity(name)
    local first, rest = name:match("^([^ -]*)[ -]?(.*)$")
    return (first .. "-" .. (rest ~= "" and rest or GetNormalizedRealmName() or ""):gsub("[ -]", "")):lower()
end

-- Returns a unit's name as their rolls give it, and their identity. It is nil if the game hides it or has none yet.
function game.nameOf(unit)
    local name, second = UnitName(unit)
    if game.isSecret(name) or game.isSecret(second) or not name or name == UNKNOWNOBJECT then
        return nil
    end
    local whole = second and second ~= "" and name .. " " .. second or name
    return game.namesHaveSurnames() and whole or name, game.identity(whole)
end

-- Lists the group's units, this player among them. It is empty outside a group.
function game.group()
    local units, isRaid = {}, IsInRaid()
    for number = 1, GetNumGroupMembers() do
        units[number] = isRaid and "raid" .. number or number == 1 and "player" or "party" .. (number - 1)
    end
    return units
end

function game.leadsOrAssists(identity)
    for _, unit in ipairs(game.group()) do
        local _, theirs = game.nameOf(unit)
        if theirs == identity then
            return UnitIsGroupLeader(unit) or UnitIsGroupAssistant(unit)
        end
    end
    return false
end

-- Adds to what the player is typing, or opens their chat box. Only they can send it.
function game.putInChatBox(text)
    local box = (ChatFrameUtil and ChatFrameUtil.GetActiveWindow or ChatEdit_GetActiveWindow)()
    if box then
        box:Insert(text)
    else
        local open = ChatFrameUtil and ChatFrameUtil.OpenChat or ChatFrame_OpenChat
        open(text)
    end
end

-- The game reads a bar as the start of a colour, a link or a picture.
function game.asText(text)
    return (text:gsub("|", "||"))
end

function game.tell(text)
    print("rollref: " .. game.asText(text))
end
