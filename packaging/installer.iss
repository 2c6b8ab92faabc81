; Inno Setup 6.3 or later. After bundle.py:  iscc /DVersion=1.2.3 packaging\installer.iss

[Setup]
AppId=rollref
AppName=rollref
AppVersion={#Version}
; For this user only, so that no administrator is needed. {autopf} is then in their own AppData.
PrivilegesRequired=lowest
DefaultDirName={autopf}\rollref
DisableDirPage=yes
DisableProgramGroupPage=yes
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
; The oldest Windows that Qt 6 runs on.
MinVersion=10.0.17763
SourceDir=..
OutputDir=dist
OutputBaseFilename=rollref-{#Version}-setup
SetupIconFile=build\bundle\rollref.ico
UninstallDisplayIcon={app}\rollref-tray.exe
SolidCompression=yes
WizardStyle=modern

[Tasks]
Name: desktopicon; Description: "{cm:CreateDesktopIcon}"; Flags: unchecked

[InstallDelete]
; An older version's profiles and metadata would be found beside the new ones.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "dist\rollref\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\rollref"; Filename: "{app}\rollref-tray.exe"
Name: "{autodesktop}\rollref"; Filename: "{app}\rollref-tray.exe"; Tasks: desktopicon
Name: "{autoprograms}\rollref commands"; Filename: "{cmd}"; WorkingDir: "{userdocs}"; \
  Parameters: "/k set ""PATH={app};%PATH%"" && rollref --help"

[Registry]
; companion/desktop/autostart.py writes this value. It must not outlive the program.
Root: HKCU; Subkey: "Software\Microsoft\Windows\CurrentVersion\Run"; ValueType: none; ValueName: "rollref"; \
  Flags: dontcreatekey uninsdeletevalue

[Run]
Filename: "{app}\rollref-tray.exe"; Description: "{cm:LaunchProgram,rollref}"; Flags: nowait postinstall skipifsilent

[UninstallRun]
; Setup closes a running copy before an update, but the uninstaller does not.
Filename: "{sys}\taskkill.exe"; Parameters: "/f /im rollref-tray.exe"; Flags: runhidden; RunOnceId: quit
