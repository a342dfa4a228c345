"""What the usual functions of other languages do."""

from __future__ import annotations

from common.tables import kinds

# What a call in Python, JavaScript, Ruby, Perl, PHP or Lua does with its strings.
CALLS = kinds("""
run          system popen exec execsync shell_exec passthru getoutput getstatusoutput execute script capture2 run call
             check_call check_output spawn spawnsync execfile execfilesync execv execvp execl execlp capture2e capture3
             popen3 proc_open create_subprocess_shell create_subprocess_exec execa execasync
query        executescript executemany exec_driver_sql query knex.raw
drop         drop_all drop_tables drop_collection dropcollection drop_database dropdatabase flushall flushdb
print        print pprint log console.dir console.error console.info console.table puts p pp
open         open fopen
read         read readlines read_text read_bytes readfile readfilesync readtextfile readtextfilesync file_get_contents
             createreadstream dotenv_values
write        write_text write_bytes writefile writefilesync writetextfile file.write file_put_contents createwritestream
             truncate truncatesync writetextfilesync outputfile outputfilesync bun.write
append       appendfile appendfilesync
delete-tree  rmtree rm_rf rm_r remove_tree remove_dir remove_entry rimraf rimrafsync emptydir emptydirsync removesync
delete       rm rm_f rmsync rmdir rmdirsync unlink unlinksync os.remove fs.remove deno.remove file.delete
move         shutil.move os.rename os.replace fs.rename renamesync file.rename fileutils.mv
copy         shutil.copy shutil.copy2 copytree copyfile copyfilesync cpsync fileutils.cp fileutils.cp_r
http-delete  requests.delete httpx.delete axios.delete
""")
# These names are too common to mean anything in a program that lacks the word beside them.
NEEDS_A_SIGN = {"run": "subprocess", "call": "subprocess", "exec": "child_process", "script": "do shell script"}
OWN_INTERPRETERS = {"sys.executable": "python", "process.execPath": "node"}
PATH_MODULES = "os path pathlib Path glob shlex process File Dir Pathname Deno"
# What a function makes of the strings that it is given, alone or in one of those modules.
PATH_FUNCTIONS = kinds("""
same         str string split strip expanduser expandvars absolute sorted list tostring to_s
join         path purepath pathname join joinpath resolve abspath realpath normpath normalize expand_path glob iglob
below        iterdir
deep         rglob
folder       dirname parent
home         home homedir
temp         mkdtemp mkstemp mktemp gettempdir temporarydirectory namedtemporaryfile tmpdir mkdtempsync mktmpdir
             tempdir tempnam sys_get_temp_dir maketempdir maketempdirsync
here         cwd getcwd pwd
""")


# The keywords that stand for a call's first or second argument.
KEYWORDS = kinds("""
first        args cmd command path file filename src url sql statement
second       mode dst
""")
