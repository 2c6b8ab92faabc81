-- Draws the frames and the banner. It is told what to show, and decides nothing.

local _, addon = ...
local game = addon.game
local drawing = {}
addon.drawing = drawing

local WIDTH, BAR, NOTES, GAP, HEADING = 170, 20, 12, 4, 18
local ROWS_A_COLUMN = 12
local SIDE_COLOURS = { { 0.15, 0.55, 0.25 }, { 0.7, 0.2, 0.15 }, { 0.2, 0.4, 0.75 }, { 0.6, 0.3, 0.7 } }
local FALLEN_ALPHA = 0.45

local settings, board, banner
local rows = {}

local function label(parent, font, point, x, y)
    local text = parent:CreateFontString(nil, "OVERLAY", font)
    text:SetPoint(point, parent, point, x, y)
    text:SetWordWrap(false)
    return text
end

local function shade(frame, red, green, blue, alpha)
    local texture = frame:CreateTexture(nil, "BACKGROUND")
    texture:SetAllPoints(frame)
    texture:SetColorTexture(red, green, blue, alpha)
    return texture
end

-- A place is kept in the screen's own units, so that scaling leaves the corner where it is.
local function place(window)
    local saved, scale = settings.places[window.key], settings.scale
    window:SetScale(scale)
    window:ClearAllPoints()
    if saved then
        window:SetPoint("TOPLEFT", UIParent, "BOTTOMLEFT", saved.left / scale, saved.top / scale)
    else
        window:SetPoint(window.home, UIParent, window.home, window.homeX / scale, window.homeY / scale)
    end
end

local function dragsWith(handle, window)
    handle:RegisterForDrag("LeftButton")
    handle:SetScript("OnDragStart", function()
        window:StartMoving()
    end)
    handle:SetScript("OnDragStop", function()
        window:StopMovingOrSizing()
        local scale = settings.scale
        settings.places[window.key] = { left = window:GetLeft() * scale, top = window:GetTop() * scale }
        place(window)
    end)
end

local function newWindow(key, home, x, y)
    local window = CreateFrame("Frame", nil, UIParent)
    window.key, window.home, window.homeX, window.homeY = key, home, x, y
    window:SetMovable(true)
    window:EnableMouse(true)
    window:SetClampedToScreen(true)
    window:Hide()
    shade(window, 0, 0, 0, 0.6)
    dragsWith(window, window)
    return window
end

local function newRow()
    local row = CreateFrame("Button", nil, board)
    row:SetSize(WIDTH, BAR + NOTES)
    row.called = shade(row, 1, 0.82, 0, 0.45)
    row.bar = CreateFrame("StatusBar", nil, row)
    row.bar:SetPoint("TOPLEFT", row, "TOPLEFT", 1, -1)
    row.bar:SetSize(WIDTH - 2, BAR - 1)
    row.bar:SetStatusBarTexture("Interface\\TargetingFrame\\UI-StatusBar")
    shade(row.bar, 0.1, 0.1, 0.1, 0.9)
    row.marker = row.bar:CreateTexture(nil, "OVERLAY")
    row.marker:SetPoint("LEFT", row.bar, "LEFT", 2, 0)
    row.marker:SetSize(14, 14)
    row.health = label(row.bar, "GameFontHighlightSmall", "RIGHT", -3, 0)
    row.name = label(row.bar, "GameFontHighlightSmall", "LEFT", 18, 0)
    row.name:SetPoint("RIGHT", row.health, "LEFT", -3, 0)
    row.name:SetJustifyH("LEFT")
    row.notes = label(row, "GameFontNormalSmall", "BOTTOMLEFT", 3, 1)
    row.notes:SetWidth(WIDTH - 6)
    row.notes:SetJustifyH("LEFT")
    row:SetScript("OnClick", function()
        board.onClick(row.fighter)
    end)
    dragsWith(row, board)
    return row
end

local function fill(row, fighter, mustRoll)
    local health, colour = fighter.health, SIDE_COLOURS[(fighter.side - 1) % #SIDE_COLOURS + 1]
    row.fighter = fighter
    row.name:SetText(game.asText(fighter.name))
    row.health:SetText(game.asText(health.text))
    row.notes:SetText(game.asText(fighter.notes))
    row.bar:SetMinMaxValues(0, health.most or 1)
    row.bar:SetValue(health.hp or health.down and 0 or 1)
    row.bar:SetStatusBarColor(colour[1], colour[2], colour[3], health.hp and 1 or 0.35)
    row.marker:SetTexture(fighter.marker and "Interface\\TargetingFrame\\UI-RaidTargetingIcon_" .. fighter.marker)
    row.called:SetShown(mustRoll)
    row:SetAlpha((health.down or fighter.absent) and FALLEN_ALPHA or 1)
    row:Show()
end

function drawing.start(saved, onClick, onRoll, onWheel)
    settings = saved
    board = newWindow("frames", "TOPLEFT", 240, -160)
    board.onClick = onClick
    board.heading = label(board, "GameFontNormalSmall", "TOPLEFT", GAP + 2, -GAP)
    board:EnableMouseWheel(true)
    board:SetScript("OnMouseWheel", function(_, steps)
        onWheel(steps)
    end)
    banner = newWindow("banner", "TOP", 0, -200)
    banner:SetSize(380, 66)
    banner.title = label(banner, "GameFontNormalLarge", "TOP", 0, -10)
    banner.title:SetWidth(368)
    banner.button = CreateFrame("Button", nil, banner, "UIPanelButtonTemplate")
    banner.button:SetPoint("BOTTOM", banner, "BOTTOM", 0, 8)
    banner.button:SetSize(160, 24)
    banner.button:SetScript("OnClick", onRoll)
    drawing.place()
end

function drawing.place()
    place(board)
    place(banner)
end

-- Each side has a column, or several if it is large. With no fighters, the frames go.
function drawing.frames(fighters, heading, mustRoll)
    local column, line, tallest = 0, 0, 0
    for number, fighter in ipairs(fighters) do
        if number == 1 or fighter.side ~= fighters[number - 1].side or line == ROWS_A_COLUMN then
            column, line = column + 1, 0
        end
        rows[number] = rows[number] or newRow()
        local x, y = GAP + (column - 1) * (WIDTH + GAP), HEADING + line * (BAR + NOTES + 2)
        rows[number]:SetPoint("TOPLEFT", board, "TOPLEFT", x, -y)
        fill(rows[number], fighter, mustRoll(fighter, fighters[#fighters].side > 1))
        line = line + 1
        tallest = math.max(tallest, line)
    end
    for number = #fighters + 1, #rows do
        rows[number]:Hide()
    end
    board.heading:SetText(heading)
    board:SetSize(GAP + math.max(column, 1) * (WIDTH + GAP), HEADING + tallest * (BAR + NOTES + 2) + GAP)
    board:SetShown(#fighters > 0)
end

-- With no title, the banner goes.
function drawing.banner(title, command)
    banner.title:SetText(game.asText(title or ""))
    banner.button:SetText(command or "")
    banner:SetShown(title ~= nil)
end
