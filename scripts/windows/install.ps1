# Installs the MemBridge CLI for the current user. It is one block, so a download that is cut short does no harm.
#   -Prefix DIR    put the CLI in DIR\bin, and leave the PATH alone
#   -BaseUrl URL   fetch the release's files from this folder
#   -Uninstall     take MemBridge out of your tools and projects, and delete it; your history is kept
& {
    param([string] $Prefix, [string] $BaseUrl, [switch] $Uninstall)
    $ErrorActionPreference = 'Stop'
    $ProgressPreference = 'SilentlyContinue'
    if ($args) { throw "Unknown option $($args[0]). The options are -Prefix, -BaseUrl and -Uninstall." }

    $version = '' # stamped
    $releaseUrl = '' # stamped
    $checksums = '' # stamped

    $onPath = -not $Prefix
    if ($onPath) { $Prefix = Join-Path $env:LOCALAPPDATA 'Programs\MemBridge' }
    $bin = Join-Path $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($Prefix) 'bin'
    $program = Join-Path $bin 'membridge.exe'

    function Set-UserPath([bool] $Listed) {
        # Going through the registry keeps entries such as %USERPROFILE% unexpanded.
        $key = [Microsoft.Win32.Registry]::CurrentUser.CreateSubKey('Environment')
        $folders = @($key.GetValue('Path', '', 'DoNotExpandEnvironmentNames') -split ';' | Where-Object { $_ -and $_ -ne $bin })
        if ($Listed) { $folders += $bin; $env:Path += ";$bin" }
        $key.SetValue('Path', $folders -join ';', 'ExpandString')
        # Setting any variable this way tells Explorer to read them all again.
        [Environment]::SetEnvironmentVariable('MEMBRIDGE_INSTALLER', [NullString]::Value, 'User')
    }

    function Get-ReleaseFile([string] $Name, [string] $To) {
        $url = $BaseUrl.TrimEnd('/') + "/$Name"
        try { Invoke-WebRequest -UseBasicParsing -Uri $url -OutFile $To }
        catch { throw "Cannot download $url ($($_.Exception.Message)). Nothing was changed." }
    }

    if ($Uninstall) {
        if (-not (Test-Path -LiteralPath $program)) { throw "MemBridge is not in $bin. If it is elsewhere, pass the same -Prefix as before." }
        & $program uninstall --yes
        if ($LASTEXITCODE -ne 0) { throw 'Not everything could be taken out, so the program was kept. Mend that and run this again.' }
        Remove-Item -LiteralPath $program
        Remove-Item -LiteralPath "$program.old" -ErrorAction SilentlyContinue
        if ($onPath) { Set-UserPath $false }
        Write-Output "Deleted $program"
        return
    }

    if (-not $BaseUrl) { $BaseUrl = $releaseUrl }
    if (-not $BaseUrl) { throw 'This copy names no release. Pass -BaseUrl.' }
    $processor = if ($env:PROCESSOR_ARCHITEW6432) { $env:PROCESSOR_ARCHITEW6432 } else { $env:PROCESSOR_ARCHITECTURE }
    if ($processor -notin 'AMD64', 'ARM64') { throw "There is no MemBridge for the $processor processor." }
    $staging = Join-Path $bin ".membridge-install-$PID"
    try { [void][IO.Directory]::CreateDirectory($staging) }
    catch { throw "Cannot write to $bin. Choose another folder with -Prefix. Nothing was changed." }
    try {
        if (-not $version) {
            Get-ReleaseFile 'SHA256SUMS' (Join-Path $staging 'SHA256SUMS')
            $checksums = Get-Content -Raw -LiteralPath (Join-Path $staging 'SHA256SUMS')
        }
        if ($checksums -notmatch "([0-9a-f]{64}) +(membridge_[0-9a-z.+-]+_windows_$processor\.zip)") { throw "This release has no package for Windows on $processor." }
        $sum, $package = $Matches[1], $Matches[2]
        $archive = Join-Path $staging $package
        Get-ReleaseFile $package $archive
        if ((Get-FileHash -Algorithm SHA256 -LiteralPath $archive).Hash -ne $sum) {
            throw "The checksum of $package is wrong, so it was damaged or altered. Nothing was changed."
        }
        Add-Type -AssemblyName System.IO.Compression.FileSystem
        [IO.Compression.ZipFile]::ExtractToDirectory($archive, $staging)
        $fresh = Join-Path $staging 'membridge.exe'
        $installed = & $fresh version
        if ($LASTEXITCODE -ne 0) { throw 'The new program does not run on this system. Nothing was changed.' }

        $wasRunning = $false
        if (Test-Path -LiteralPath $program) {
            $wasRunning = (& $program stop --json) -match 'true'
            # A program that an agent is still running cannot be overwritten, but it can be renamed.
            Move-Item -Force -LiteralPath $program -Destination "$program.old"
        }
        try { Move-Item -LiteralPath $fresh -Destination $program }
        catch { Move-Item -LiteralPath "$program.old" -Destination $program -ErrorAction SilentlyContinue; throw }
        Remove-Item -LiteralPath "$program.old" -ErrorAction SilentlyContinue
    } finally {
        Remove-Item -Recurse -Force -LiteralPath $staging -ErrorAction SilentlyContinue
    }
    if ($onPath) { Set-UserPath $true }
    Write-Output "Installed ${installed}: $program"
    if ($wasRunning) { & $program start; return }
    & $program setup --ask
    Write-Output 'Import your history and open the dashboard with: membridge dashboard'
} @args
