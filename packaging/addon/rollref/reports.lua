-- Tells rollref, through this computer's log, what the game does not write there.

local _, addon = ...
local game, log = addon.game, addon.log
local reports = {}
addon.reports = reports

local LONGEST_NAME = 60 -- bytes
local REPEATED_AFTER = 10 * 60 -- seconds, since rollref forgets whom it has not heard of

local written, writtenAt = {}, -math.huge -- the latest report on each subject
local lastGroup = "group"

local function report(subject, lines)
    local text = table.concat(lines, "\n")
    if written[subject] ~= text then
        written[subject] = text
        for _, line in ipairs(lines) do
            log.report(line)
        end
    end
    return text
end

-- Its bearer chose a role-play name, so it loses its colours, and all that could end a line or start another.
local function rolePlayName(unit)
    if not (TRP3_API and TRP3_API.register) then
        return nil
    end
    local isKnown, name = pcall(TRP3_API.register.getUnitRPName, unit) -- A fault of its own must not stop the log.
    if not isKnown or type(name) ~= "string" or game.isSecret(name) then
        return nil
    end
    name = name:gsub("|c%x%x%x%x%x%x%x%x", ""):gsub("|r", ""):gsub("|T.-|t", "")
    name = name:gsub("[%c|#]", " "):match("^%s*(.-)%s*$")
    return name ~= "" and #name <= LONGEST_NAME and name or nil
end

local function reportName(unit, name)
    local played = name and rolePlayName(unit)
    if played and played ~= name then
        report("name " .. name, { "name " .. name .. "=" .. played })
    end
end

-- Writes whatever has changed, and says whether the group has.
function reports.write()
    if GetTime() - writtenAt >= REPEATED_AFTER then
        written, writtenAt = {}, GetTime()
    end
    local lines = { "group" }
    for _, unit in ipairs(game.group()) do
        local name = game.nameOf(unit)
        if name then
            local role = not UnitIsConnected(unit) and "offline " or UnitIsGroupLeader(unit) and "leader " or "member "
            table.insert(lines, role .. name)
            reportName(unit, name)
        end
    end
    local target = UnitIsPlayer("target") and game.nameOf("target")
    reportName("player", game.nameOf("player"))
    reportName("target", target)
    report("target", { target and "target " .. target or "target" })
    local before = lastGroup
    lastGroup = report("group", lines)
    return lastGroup ~= before
end

-- rollref may have begun to read only now.
function reports.repeatAll()
    writtenAt = -math.huge
end
