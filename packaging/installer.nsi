; The Windows installer. installer.py builds it, and defines VERSION, BUNDLE, ICON, PICTURE, NSIS_LICENCE and OUTPUT.

; Debian's NSIS can make a 64-bit installer, which runs under a Wine with no 32-bit half. NSIS for Windows cannot.
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode
!else
  Target x86-unicode
!endif
SetCompressor /SOLID lzma

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh
!include closing.nsh

!define WINDOWS_KEY "Software\Microsoft\Windows\CurrentVersion"
!define APPS_KEY "${WINDOWS_KEY}\Uninstall\rollref"
!define TRAY "$INSTDIR\rollref-tray.exe"
!define OLDEST_WINDOWS_BUILD 17763 ; Windows 10 1809, the oldest that Qt 6 runs on

Name "rollref"
OutFile "${OUTPUT}"
BrandingText "rollref ${VERSION}"
ManifestDPIAware true
; It installs for one user, so it needs no administrator. Their data is in $LOCALAPPDATA\rollref, and is never touched.
RequestExecutionLevel user
InstallDir "$LOCALAPPDATA\Programs\rollref"
InstallDirRegKey HKCU "${APPS_KEY}" InstallLocation
AllowSkipFiles off

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "rollref"
VIAddVersionKey FileDescription "Installs rollref"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright ""

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${PICTURE}"
!define MUI_WELCOMEPAGE_TITLE "Install rollref ${VERSION}"
!define MUI_WELCOMEPAGE_TEXT "rollref is a referee for role-play fights in game chat.$\n$\n\
  It is installed for your account only, and needs no administrator.$\n$\n\
  If you have it already, this closes it and updates it. Your settings and fights are kept."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TITLE "rollref is installed"
!define MUI_FINISHPAGE_TEXT "You will find it in the Start menu.$\n$\n\
  While it runs, a die shows by the clock. It may be hidden behind the ^ there."
!define MUI_FINISHPAGE_RUN "${TRAY}"
!define MUI_FINISHPAGE_RUN_TEXT "Start rollref now"
!define MUI_FINISHPAGE_SHOWREADME "" ; the page's only other check box
!define MUI_FINISHPAGE_SHOWREADME_TEXT "Put a shortcut on the desktop"
!define MUI_FINISHPAGE_SHOWREADME_NOTCHECKED
!define MUI_FINISHPAGE_SHOWREADME_FUNCTION AddToDesktop
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This closes rollref and removes it. Your settings and fights are kept, in \
  $LOCALAPPDATA\rollref."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!insertmacro DefineCloseRollref ""
!insertmacro DefineCloseRollref "un."

Function .onInit
  ${IfNot} ${RunningX64}
  ${OrIfNot} ${AtLeastBuild} ${OLDEST_WINDOWS_BUILD}
    MessageBox MB_ICONSTOP "rollref needs 64-bit Windows 10 (version 1809 or later) or Windows 11." /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Function AddToDesktop
  CreateShortcut "$DESKTOP\rollref.lnk" "${TRAY}"
FunctionEnd

Section
  Call CloseRollref
  RMDir /r "$INSTDIR\_internal" ; an older version's profiles and metadata would be found beside the new ones
  SetOutPath "$INSTDIR"
  File /r "${BUNDLE}\*"
  File /oname=INSTALLER-LICENCE.txt "${NSIS_LICENCE}"
  WriteUninstaller "$INSTDIR\uninstall.exe"

  CreateShortcut "$SMPROGRAMS\rollref.lnk" "${TRAY}"
  StrCpy $OUTDIR "$DOCUMENTS" ; the folder in which the next shortcut starts
  CreateShortcut "$SMPROGRAMS\rollref commands.lnk" "$SYSDIR\cmd.exe" \
    '/k set "PATH=$INSTDIR;%PATH%" && rollref --help' "${TRAY}"
  SetOutPath "$INSTDIR"

  WriteRegStr HKCU "${APPS_KEY}" DisplayName "rollref"
  WriteRegStr HKCU "${APPS_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${APPS_KEY}" DisplayIcon "${TRAY}"
  WriteRegStr HKCU "${APPS_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${APPS_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${APPS_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${APPS_KEY}" NoModify 1
  WriteRegDWORD HKCU "${APPS_KEY}" NoRepair 1
  ${GetSize} "$INSTDIR" "/S=0K" $0 $1 $2
  WriteRegDWORD HKCU "${APPS_KEY}" EstimatedSize $0
SectionEnd

Section Uninstall
  Call un.CloseRollref
  RMDir /r "$INSTDIR\_internal"
  Delete "$INSTDIR\rollref.exe"
  Delete "${TRAY}"
  Delete "$INSTDIR\THIRD-PARTY-LICENCES.txt"
  Delete "$INSTDIR\INSTALLER-LICENCE.txt"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR" ; it stays if the user has put a file of their own there
  Delete "$SMPROGRAMS\rollref.lnk"
  Delete "$SMPROGRAMS\rollref commands.lnk"
  Delete "$DESKTOP\rollref.lnk"
  DeleteRegKey HKCU "${APPS_KEY}"

  ; "Start with my computer" writes this value. It is left alone if it starts another copy of rollref.
  ReadRegStr $0 HKCU "${WINDOWS_KEY}\Run" rollref
  ${If} $0 == '"${TRAY}"'
    DeleteRegValue HKCU "${WINDOWS_KEY}\Run" rollref
    DeleteRegValue HKCU "${WINDOWS_KEY}\Explorer\StartupApproved\Run" rollref
  ${EndIf}
SectionEnd
