# Gives PowerShell's parser each `powershell` block in the manual. Nothing in them is run.
$ErrorActionPreference = 'Stop'
$blocks = 0
foreach ($page in Get-Item README.md, conformance/cli/manual/*.md) {
    foreach ($block in [regex]::Matches((Get-Content -Raw $page), '(?s)```powershell\n(.*?)```')) {
        $faults = $null
        $null = [System.Management.Automation.Language.Parser]::ParseInput($block.Groups[1].Value, [ref]$null, [ref]$faults)
        if ($faults) { throw "$($page.Name): $faults" }
        $blocks += 1
    }
}
if ($blocks -eq 0) { throw 'The manual has no PowerShell.' }
"PowerShell $($PSVersionTable.PSVersion) parses all $blocks blocks."
