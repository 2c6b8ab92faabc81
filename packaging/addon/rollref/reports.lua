-- Tells rollref, through this computer's log, what the game does not write there.

local _, addon = ...
local game, log = addon.game, addon.log
local reports = {}
addon.reports = reports

local LONGEST_NAME = 60 -- bytes

local written = {} -- the latest report of each kind

local function report(kind, text)
    if written[kind] == text then
        return false
    end
    written[kind] = text
    log.report(text)
    return true
end

-- Its bearer chose a role-play name, so it loses its colours, and all that could end a line or start another.
local function rolePlayName(unit)
    local register = TRP3_API and TRP3_API.register
    local isKnown, name = pcall(register and register.getUnitRPName or error, unit)
    if not isKnown or type(name) ~= "string" or game.isSecret(name) then
        return nil
    end
    name = name:gsub("|c%x%x%x%x%x%x%x%x", ""):gsub("|r", ""):gsub("|T.-|t", "")
    name = name:gsub("[%c|#]", " "):match("^%s*(.-)%s*$")
    return name ~= "" and #name <= LONGEST_NAME and name or nil
end

local function reportName(unit, name)
    local played = rolePlayName(unit)
    return played and played ~= name and report("name " .. name, "name " .. name .. "=" .. played)
end

-- Writes whatever has changed, and says whether the group has. A star marks the leader, and a minus someone offline.
function reports.write()
    local members = {}
    for _, unit in ipairs(game.group()) do
        local name = game.nameOf(unit)
        if name then
            local marks = (UnitIsGroupLeader(unit) and "*" or "") .. (UnitIsConnected(unit) and "" or "-")
            table.insert(members, marks .. name)
            reportName(unit, name)
        end
    end
    local own, target = game.nameOf("player"), UnitIsPlayer("target") and game.nameOf("target")
    if own then
        reportName("player", own)
    end
    if target then
        reportName("target", target)
    end
    report("target", "target " .. (target and target ~= own and target or "-"))
    return report("group", "group " .. (#members > 0 and table.concat(members, ",") or "-"))
end

-- rollref may have begun to read only now.
function reports.repeatAll()
    written = {}
end
