//! The few COM calls into `libdxcompiler` that the driver makes, as `dxcapi.h` declares them.
//!
//! The process ends after one compilation, so no object is ever released.

use std::ffi::c_void;
use std::path::Path;
use std::ptr::null_mut;

use crate::platform::{self, Wide};

type Status = i32;
/// A pointer to a pointer to the table of an object's methods.
type Object = *mut *const *const c_void;

#[repr(C)]
struct Guid(u32, u16, u16, [u8; 8]);

const fn guid(first: u32, second: u16, third: u16, rest: u64) -> Guid {
    Guid(first, second, third, rest.to_be_bytes())
}

const CLASS_COMPILER: Guid = guid(0x73e22d93, 0xe6ce, 0x47f3, 0xb5bf_f0664f39c1b0);
const CLASS_UTILS: Guid = guid(0x6245d6af, 0x66e0, 0x48fd, 0x80b4_4d271796748c);
const COMPILER_3: Guid = guid(0x228b4687, 0x5a6a, 0x4730, 0x900c_9702b2203f54);
const RESULT: Guid = guid(0x58346cda, 0xdde7, 0x4497, 0x9461_6f87af5e0659);
const UTILS: Guid = guid(0x4605c4cb, 0x2019, 0x492a, 0xada4_65f20bb7d67f);
const VERSION_INFO: Guid = guid(0xb04f5b50, 0x2059, 0x4f12, 0xa8ff_a1e0cde1cc7e);

// Places in the method tables, where IUnknown takes the first three.
const BLOB_POINTER: usize = 3;
const BLOB_SIZE: usize = 4;
const COMPILER_COMPILE: usize = 3;
const RESULT_STATUS: usize = 3;
const RESULT_PRODUCT: usize = 4;
const RESULT_DIAGNOSTICS: usize = 5;
const UTILS_INCLUDE_HANDLER: usize = 9;
const VERSION_INFO_VERSION: usize = 3;

#[repr(C)]
struct DxcBuffer {
    bytes: *const u8,
    size: usize,
    /// Zero has dxc look for a byte order mark, and else assume UTF-8.
    encoding: u32,
}

/// Calls a method. The caller vouches for its place and for the types.
macro_rules! call {
    ($object:expr, $place:expr, fn($($type:ty),*) -> $returned:ty $(, $argument:expr)*) => {{
        type Method = unsafe extern "C" fn(Object $(, $type)*) -> $returned;
        std::mem::transmute::<*const c_void, Method>(*(*$object).add($place))($object $(, $argument)*)
    }};
}

type CreateInstance = unsafe extern "C" fn(&Guid, &Guid, &mut Object) -> Status;

pub struct DxcLibrary {
    create_instance: CreateInstance,
}

pub struct Compilation {
    pub diagnostics: &'static [u8],
    /// What dxc produced, or None if the compilation failed.
    pub product: Option<&'static [u8]>,
}

impl DxcLibrary {
    pub fn open(path: &Path) -> Result<DxcLibrary, String> {
        platform::use_utf8_locale();
        let failed = |error: libloading::Error| error.to_string();
        // SAFETY: the symbol has this type, and the library is never unloaded.
        unsafe {
            let library = Box::leak(Box::new(libloading::Library::new(path).map_err(failed)?));
            Ok(DxcLibrary { create_instance: *library.get(b"DxcCreateInstance").map_err(failed)? })
        }
    }

    fn create(&self, class: &Guid, interface: &Guid) -> Result<Object, String> {
        let mut object = null_mut();
        // SAFETY: the three references are valid for the call.
        check(unsafe { (self.create_instance)(class, interface, &mut object) })?;
        Ok(object)
    }

    pub fn version(&self) -> Result<(u32, u32), String> {
        let info = self.create(&CLASS_COMPILER, &VERSION_INFO)?;
        let (mut major, mut minor) = (0, 0);
        // SAFETY: this is IDxcVersionInfo::GetVersion.
        check(unsafe {
            call!(
                info,
                VERSION_INFO_VERSION,
                fn(&mut u32, &mut u32) -> Status,
                &mut major,
                &mut minor
            )
        })?;
        Ok((major, minor))
    }

    pub fn compile(&self, source: &[u8], arguments: &[String]) -> Result<Compilation, String> {
        let compiler = self.create(&CLASS_COMPILER, &COMPILER_3)?;
        let utils = self.create(&CLASS_UTILS, &UTILS)?;
        let wide: Vec<Vec<Wide>> = arguments.iter().map(|word| platform::widen(word)).collect();
        let pointers: Vec<*const Wide> = wide.iter().map(|argument| argument.as_ptr()).collect();
        let buffer = DxcBuffer { bytes: source.as_ptr(), size: source.len(), encoding: 0 };
        // SAFETY: each object has the interface whose method is called, and the arguments outlive
        // the calls.
        unsafe {
            let includes = get(utils, UTILS_INCLUDE_HANDLER)?;
            let mut result = null_mut();
            check(call!(
                compiler,
                COMPILER_COMPILE,
                fn(&DxcBuffer, *const *const Wide, u32, Object, &Guid, &mut Object) -> Status,
                &buffer,
                pointers.as_ptr(),
                pointers.len() as u32,
                includes,
                &RESULT,
                &mut result
            ))?;
            let mut status = 0;
            check(call!(result, RESULT_STATUS, fn(&mut Status) -> Status, &mut status))?;
            let diagnostics = text(bytes(get(result, RESULT_DIAGNOSTICS)?));
            if diagnostics.is_empty() {
                check(status)?;
            }
            let product = if status < 0 { None } else { Some(bytes(get(result, RESULT_PRODUCT)?)) };
            Ok(Compilation { diagnostics, product })
        }
    }
}

fn check(status: Status) -> Result<(), String> {
    if status < 0 { Err(format!("error code {status:#010x}.")) } else { Ok(()) }
}

/// # Safety
/// The method's only parameter must be a place for an object.
unsafe fn get(object: Object, place: usize) -> Result<Object, String> {
    let mut found = null_mut();
    // SAFETY: the caller's promise.
    check(unsafe { call!(object, place, fn(&mut Object) -> Status, &mut found) })?;
    Ok(found)
}

/// # Safety
/// `blob` must be an IDxcBlob or null.
unsafe fn bytes(blob: Object) -> &'static [u8] {
    // SAFETY: the blob is never released, so its bytes stay.
    unsafe {
        match if blob.is_null() { 0 } else { call!(blob, BLOB_SIZE, fn() -> usize) } {
            0 => &[],
            size => std::slice::from_raw_parts(call!(blob, BLOB_POINTER, fn() -> *const u8), size),
        }
    }
}

/// A text blob's bytes without the closing NUL, which its size includes.
pub fn text(blob: &[u8]) -> &[u8] {
    blob.strip_suffix(&[0]).unwrap_or(blob)
}
