//! Windows.

use std::ffi::{OsString, c_int};
use std::io::{self, StdoutLock};
use std::os::windows::ffi::OsStringExt;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::ptr;

use win32job::{ExtendedLimitInfo, Job};
use windows_sys::Win32::Foundation::WAIT_OBJECT_0;
use windows_sys::Win32::Globalization::{CP_ACP, MultiByteToWideChar, WideCharToMultiByte};
use windows_sys::Win32::System::LibraryLoader::{
    GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
    GetModuleFileNameW, GetModuleHandleExW,
};
use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, WaitForSingleObject};

pub const HANGUP: &[c_int] = &[];
pub const CONTINUE: &[c_int] = &[];
const LONGEST_PATH: usize = 1 << 15;

/// A job object, so that an engine behind a batch file dies with it. Windows kills all processes in the job when
/// its handle closes, however the runner ends.
pub struct Group(Option<Job>);

impl Group {
    /// Starts `command` in a new job. Anything that it starts in the instant before it joins stays outside.
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        // Ctrl-C is for the runner: an engine that died of it would lose its game.
        let child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        if let Err(cause) = job.assign_process(child.as_raw_handle() as isize) {
            log::warn!("what the engine starts may outlive it: {cause}");
        }
        Ok((Self(Some(job)), child))
    }

    pub fn kill(&mut self) {
        self.0 = None;
    }
}

/// There is no parent-death signal.
pub fn end_with_parent(_: &mut Command) {}

pub fn has_exited(child: &Child) -> bool {
    // SAFETY: the handle is open for as long as `child` lives.
    unsafe { WaitForSingleObject(child.as_raw_handle(), 0) == WAIT_OBJECT_0 }
}

/// There is no limit to raise.
pub fn allow_many_files() -> io::Result<()> {
    Ok(())
}

/// From the system's code page, in which C programs have their strings.
pub fn from_c_text(bytes: &[u8]) -> String {
    let (mut wide, room) = (vec![0; bytes.len()], bytes.len() as c_int);
    // SAFETY: both buffers have the length that is claimed.
    let length =
        unsafe { MultiByteToWideChar(CP_ACP, 0, bytes.as_ptr(), room, wide.as_mut_ptr(), room) };
    String::from_utf16_lossy(&wide[..length as usize])
}

pub fn to_c_text(text: &str) -> Vec<u8> {
    let wide: Vec<u16> = text.encode_utf16().collect();
    let mut bytes = vec![0; 4 * wide.len()];
    let (source, room) = (wide.len() as c_int, bytes.len() as c_int);
    // SAFETY: both buffers have the length that is claimed, and the last two arguments are optional.
    let length = unsafe {
        WideCharToMultiByte(
            CP_ACP,
            0,
            wide.as_ptr(),
            source,
            bytes.as_mut_ptr(),
            room,
            ptr::null(),
            ptr::null_mut(),
        )
    };
    bytes.truncate(length as usize);
    bytes
}

/// Quotes of either kind hold a word together, and a backslash is part of a path. `None` if a quote is not closed.
pub fn split_command(command: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut characters = command.chars().peekable();
    while let Some(character) = characters.next() {
        match (quote, character) {
            (Some('"'), '"') if characters.next_if_eq(&'"').is_some() => {
                word.get_or_insert_default().push('"')
            }
            (Some(open), _) if open == character => quote = None,
            // Inside a word, as in C:\Users\O'Neill, an apostrophe is a letter.
            (None, '"' | '\'') if character == '"' || word.is_none() => {
                word.get_or_insert_default();
                quote = Some(character);
            }
            (None, _) if character.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    quote.is_none().then_some(words)
}

/// Quotes a word, if need be, so that `split_command` keeps it whole.
pub fn quote_word(word: &str) -> String {
    let is_plain = |it: char| it.is_alphanumeric() || "+,-./:=_\\".contains(it);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else {
        // A backslash before the closing quote would escape it.
        let (inside, outside) = word.split_at(word.trim_end_matches('\\').len());
        format!("\"{}\"{outside}", inside.replace('"', "\"\""))
    }
}

/// On Windows, the writer of a pipe cannot find out.
pub fn has_unread_output(_: &StdoutLock) -> bool {
    false
}

/// The file that this code was loaded from.
pub fn library_path() -> Option<PathBuf> {
    let by_address =
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    let (mut module, mut name) = (ptr::null_mut(), vec![0; LONGEST_PATH]);
    // SAFETY: the address is only looked up, and `name` has the room that is claimed.
    let length = unsafe {
        if GetModuleHandleExW(by_address, library_path as *const _, &mut module) == 0 {
            return None;
        }
        GetModuleFileNameW(module, name.as_mut_ptr(), name.len() as u32)
    };
    Some(OsString::from_wide(&name[..length as usize]).into())
}

/// In bytes, with the page file.
pub fn total_memory() -> Option<u64> {
    let mut status = MEMORYSTATUSEX {
        dwLength: size_of::<MEMORYSTATUSEX>() as u32,
        ..MEMORYSTATUSEX::default()
    };
    // SAFETY: the record is writable and states its own size.
    (unsafe { GlobalMemoryStatusEx(&mut status) } != 0).then_some(status.ullTotalPageFile)
}
