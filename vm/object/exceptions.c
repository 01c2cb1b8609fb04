/* The exception classes, in Java's hierarchy. Every instance is an Exception (error.h); their
 * members are in throwable.c and exception_details.c. */
#include "vm/object/exceptions.h"

#define EXCEPTION(id, name, supertypes) \
    CLASS(id, name, supertypes, .to_string = exception_to_string)

EXCEPTION(Throwable, "java.lang.Throwable", "java.io.Serializable");
EXCEPTION(Exception, "java.lang.Exception", "java.lang.Throwable");
EXCEPTION(Error, "java.lang.Error", "java.lang.Throwable");
EXCEPTION(RuntimeException, "java.lang.RuntimeException", "java.lang.Exception");
EXCEPTION(ArithmeticException, "java.lang.ArithmeticException", "java.lang.RuntimeException");
EXCEPTION(ArrayIndexOutOfBoundsException, "java.lang.ArrayIndexOutOfBoundsException",
          "java.lang.IndexOutOfBoundsException");
EXCEPTION(ArrayStoreException, "java.lang.ArrayStoreException", "java.lang.RuntimeException");
EXCEPTION(ClassCastException, "java.lang.ClassCastException", "java.lang.RuntimeException");
EXCEPTION(ClassNotFoundException, "java.lang.ClassNotFoundException",
          "java.lang.ReflectiveOperationException");
EXCEPTION(CloneNotSupportedException, "java.lang.CloneNotSupportedException",
          "java.lang.Exception");
EXCEPTION(EnumConstantNotPresentException, "java.lang.EnumConstantNotPresentException",
          "java.lang.RuntimeException");
EXCEPTION(IllegalAccessException, "java.lang.IllegalAccessException",
          "java.lang.ReflectiveOperationException");
EXCEPTION(IllegalArgumentException, "java.lang.IllegalArgumentException",
          "java.lang.RuntimeException");
EXCEPTION(IllegalCallerException, "java.lang.IllegalCallerException", "java.lang.RuntimeException");
EXCEPTION(IllegalMonitorStateException, "java.lang.IllegalMonitorStateException",
          "java.lang.RuntimeException");
EXCEPTION(IllegalStateException, "java.lang.IllegalStateException", "java.lang.RuntimeException");
EXCEPTION(IllegalThreadStateException, "java.lang.IllegalThreadStateException",
          "java.lang.IllegalArgumentException");
EXCEPTION(IndexOutOfBoundsException, "java.lang.IndexOutOfBoundsException",
          "java.lang.RuntimeException");
EXCEPTION(InstantiationException, "java.lang.InstantiationException",
          "java.lang.ReflectiveOperationException");
EXCEPTION(InterruptedException, "java.lang.InterruptedException", "java.lang.Exception");
EXCEPTION(NegativeArraySizeException, "java.lang.NegativeArraySizeException",
          "java.lang.RuntimeException");
EXCEPTION(NoSuchFieldException, "java.lang.NoSuchFieldException",
          "java.lang.ReflectiveOperationException");
EXCEPTION(NoSuchMethodException, "java.lang.NoSuchMethodException",
          "java.lang.ReflectiveOperationException");
EXCEPTION(NullPointerException, "java.lang.NullPointerException", "java.lang.RuntimeException");
EXCEPTION(NumberFormatException, "java.lang.NumberFormatException",
          "java.lang.IllegalArgumentException");
EXCEPTION(ReflectiveOperationException, "java.lang.ReflectiveOperationException",
          "java.lang.Exception");
EXCEPTION(SecurityException, "java.lang.SecurityException", "java.lang.RuntimeException");
EXCEPTION(StringIndexOutOfBoundsException, "java.lang.StringIndexOutOfBoundsException",
          "java.lang.IndexOutOfBoundsException");
EXCEPTION(TypeNotPresentException, "java.lang.TypeNotPresentException",
          "java.lang.RuntimeException");
EXCEPTION(UnsupportedOperationException, "java.lang.UnsupportedOperationException",
          "java.lang.RuntimeException");
EXCEPTION(AbstractMethodError, "java.lang.AbstractMethodError",
          "java.lang.IncompatibleClassChangeError");
EXCEPTION(AssertionError, "java.lang.AssertionError", "java.lang.Error");
EXCEPTION(ClassCircularityError, "java.lang.ClassCircularityError", "java.lang.LinkageError");
EXCEPTION(ClassFormatError, "java.lang.ClassFormatError", "java.lang.LinkageError");
EXCEPTION(ExceptionInInitializerError, "java.lang.ExceptionInInitializerError",
          "java.lang.LinkageError");
EXCEPTION(IllegalAccessError, "java.lang.IllegalAccessError",
          "java.lang.IncompatibleClassChangeError");
EXCEPTION(IncompatibleClassChangeError, "java.lang.IncompatibleClassChangeError",
          "java.lang.LinkageError");
EXCEPTION(InstantiationError, "java.lang.InstantiationError",
          "java.lang.IncompatibleClassChangeError");
EXCEPTION(InternalError, "java.lang.InternalError", "java.lang.VirtualMachineError");
EXCEPTION(LinkageError, "java.lang.LinkageError", "java.lang.Error");
EXCEPTION(NoClassDefFoundError, "java.lang.NoClassDefFoundError", "java.lang.LinkageError");
EXCEPTION(NoSuchFieldError, "java.lang.NoSuchFieldError", "java.lang.IncompatibleClassChangeError");
EXCEPTION(NoSuchMethodError, "java.lang.NoSuchMethodError",
          "java.lang.IncompatibleClassChangeError");
EXCEPTION(OutOfMemoryError, "java.lang.OutOfMemoryError", "java.lang.VirtualMachineError");
EXCEPTION(StackOverflowError, "java.lang.StackOverflowError", "java.lang.VirtualMachineError");
EXCEPTION(ThreadDeath, "java.lang.ThreadDeath", "java.lang.Error");
EXCEPTION(UnknownError, "java.lang.UnknownError", "java.lang.VirtualMachineError");
EXCEPTION(UnsatisfiedLinkError, "java.lang.UnsatisfiedLinkError", "java.lang.LinkageError");
EXCEPTION(UnsupportedClassVersionError, "java.lang.UnsupportedClassVersionError",
          "java.lang.ClassFormatError");
EXCEPTION(VerifyError, "java.lang.VerifyError", "java.lang.LinkageError");
EXCEPTION(VirtualMachineError, "java.lang.VirtualMachineError", "java.lang.Error");

EXCEPTION(InvocationTargetException, "java.lang.reflect.InvocationTargetException",
          "java.lang.ReflectiveOperationException");
EXCEPTION(UndeclaredThrowableException, "java.lang.reflect.UndeclaredThrowableException",
          "java.lang.RuntimeException");

EXCEPTION(IOException, "java.io.IOException", "java.lang.Exception");
EXCEPTION(EOFException, "java.io.EOFException", "java.io.IOException");
EXCEPTION(FileNotFoundException, "java.io.FileNotFoundException", "java.io.IOException");
EXCEPTION(InterruptedIOException, "java.io.InterruptedIOException", "java.io.IOException");
EXCEPTION(UncheckedIOException, "java.io.UncheckedIOException", "java.lang.RuntimeException");
EXCEPTION(UnsupportedEncodingException, "java.io.UnsupportedEncodingException",
          "java.io.IOException");
EXCEPTION(ObjectStreamException, "java.io.ObjectStreamException", "java.io.IOException");
EXCEPTION(NotSerializableException, "java.io.NotSerializableException",
          "java.io.ObjectStreamException");
EXCEPTION(IOError, "java.io.IOError", "java.lang.Error");

EXCEPTION(URISyntaxException, "java.net.URISyntaxException", "java.lang.Exception");
EXCEPTION(MalformedURLException, "java.net.MalformedURLException", "java.io.IOException");
EXCEPTION(SocketException, "java.net.SocketException", "java.io.IOException");
EXCEPTION(ConnectException, "java.net.ConnectException", "java.net.SocketException");
EXCEPTION(BindException, "java.net.BindException", "java.net.SocketException");
EXCEPTION(SocketTimeoutException, "java.net.SocketTimeoutException",
          "java.io.InterruptedIOException");
EXCEPTION(UnknownHostException, "java.net.UnknownHostException", "java.io.IOException");

EXCEPTION(BufferOverflowException, "java.nio.BufferOverflowException",
          "java.lang.RuntimeException");
EXCEPTION(InvalidMarkException, "java.nio.InvalidMarkException", "java.lang.IllegalStateException");
EXCEPTION(ReadOnlyBufferException, "java.nio.ReadOnlyBufferException",
          "java.lang.UnsupportedOperationException");
EXCEPTION(BufferUnderflowException, "java.nio.BufferUnderflowException",
          "java.lang.RuntimeException");

EXCEPTION(CharacterCodingException, "java.nio.charset.CharacterCodingException",
          "java.io.IOException");
EXCEPTION(MalformedInputException, "java.nio.charset.MalformedInputException",
          "java.nio.charset.CharacterCodingException");
EXCEPTION(IllegalCharsetNameException, "java.nio.charset.IllegalCharsetNameException",
          "java.lang.IllegalArgumentException");
EXCEPTION(UnsupportedCharsetException, "java.nio.charset.UnsupportedCharsetException",
          "java.lang.IllegalArgumentException");

EXCEPTION(FileSystemException, "java.nio.file.FileSystemException", "java.io.IOException");
EXCEPTION(AccessDeniedException, "java.nio.file.AccessDeniedException",
          "java.nio.file.FileSystemException");
EXCEPTION(DirectoryNotEmptyException, "java.nio.file.DirectoryNotEmptyException",
          "java.nio.file.FileSystemException");
EXCEPTION(FileAlreadyExistsException, "java.nio.file.FileAlreadyExistsException",
          "java.nio.file.FileSystemException");
EXCEPTION(NoSuchFileException, "java.nio.file.NoSuchFileException",
          "java.nio.file.FileSystemException");
EXCEPTION(NotDirectoryException, "java.nio.file.NotDirectoryException",
          "java.nio.file.FileSystemException");
EXCEPTION(NotLinkException, "java.nio.file.NotLinkException", "java.nio.file.FileSystemException");
EXCEPTION(InvalidPathException, "java.nio.file.InvalidPathException",
          "java.lang.IllegalArgumentException");

EXCEPTION(GeneralSecurityException, "java.security.GeneralSecurityException",
          "java.lang.Exception");
EXCEPTION(NoSuchAlgorithmException, "java.security.NoSuchAlgorithmException",
          "java.security.GeneralSecurityException");

EXCEPTION(SQLException, "java.sql.SQLException", "java.lang.Exception");

EXCEPTION(ParseException, "java.text.ParseException", "java.lang.Exception");

EXCEPTION(DateTimeException, "java.time.DateTimeException", "java.lang.RuntimeException");

EXCEPTION(DateTimeParseException, "java.time.format.DateTimeParseException",
          "java.time.DateTimeException");

EXCEPTION(UnsupportedTemporalTypeException, "java.time.temporal.UnsupportedTemporalTypeException",
          "java.time.DateTimeException");

EXCEPTION(ZoneRulesException, "java.time.zone.ZoneRulesException", "java.time.DateTimeException");

EXCEPTION(ConcurrentModificationException, "java.util.ConcurrentModificationException",
          "java.lang.RuntimeException");
EXCEPTION(EmptyStackException, "java.util.EmptyStackException", "java.lang.RuntimeException");
EXCEPTION(NoSuchElementException, "java.util.NoSuchElementException", "java.lang.RuntimeException");
EXCEPTION(InputMismatchException, "java.util.InputMismatchException",
          "java.util.NoSuchElementException");
EXCEPTION(IllegalFormatException, "java.util.IllegalFormatException",
          "java.lang.IllegalArgumentException");
EXCEPTION(DuplicateFormatFlagsException, "java.util.DuplicateFormatFlagsException",
          "java.util.IllegalFormatException");
EXCEPTION(FormatFlagsConversionMismatchException,
          "java.util.FormatFlagsConversionMismatchException", "java.util.IllegalFormatException");
EXCEPTION(IllegalFormatCodePointException, "java.util.IllegalFormatCodePointException",
          "java.util.IllegalFormatException");
EXCEPTION(IllegalFormatConversionException, "java.util.IllegalFormatConversionException",
          "java.util.IllegalFormatException");
EXCEPTION(IllegalFormatFlagsException, "java.util.IllegalFormatFlagsException",
          "java.util.IllegalFormatException");
EXCEPTION(IllegalFormatPrecisionException, "java.util.IllegalFormatPrecisionException",
          "java.util.IllegalFormatException");
EXCEPTION(IllegalFormatWidthException, "java.util.IllegalFormatWidthException",
          "java.util.IllegalFormatException");
EXCEPTION(MissingFormatArgumentException, "java.util.MissingFormatArgumentException",
          "java.util.IllegalFormatException");
EXCEPTION(MissingFormatWidthException, "java.util.MissingFormatWidthException",
          "java.util.IllegalFormatException");
EXCEPTION(UnknownFormatConversionException, "java.util.UnknownFormatConversionException",
          "java.util.IllegalFormatException");
EXCEPTION(UnknownFormatFlagsException, "java.util.UnknownFormatFlagsException",
          "java.util.IllegalFormatException");

EXCEPTION(BrokenBarrierException, "java.util.concurrent.BrokenBarrierException",
          "java.lang.Exception");
EXCEPTION(CancellationException, "java.util.concurrent.CancellationException",
          "java.lang.IllegalStateException");
EXCEPTION(CompletionException, "java.util.concurrent.CompletionException",
          "java.lang.RuntimeException");
EXCEPTION(ExecutionException, "java.util.concurrent.ExecutionException", "java.lang.Exception");
EXCEPTION(RejectedExecutionException, "java.util.concurrent.RejectedExecutionException",
          "java.lang.RuntimeException");
EXCEPTION(TimeoutException, "java.util.concurrent.TimeoutException", "java.lang.Exception");

EXCEPTION(PatternSyntaxException, "java.util.regex.PatternSyntaxException",
          "java.lang.IllegalArgumentException");

EXCEPTION(ZipException, "java.util.zip.ZipException", "java.io.IOException");
EXCEPTION(DataFormatException, "java.util.zip.DataFormatException", "java.lang.Exception");

INTERFACE(IExceptionInfo, "clojure.lang.IExceptionInfo", "");
EXCEPTION(ArityException, "clojure.lang.ArityException", "java.lang.IllegalArgumentException");
EXCEPTION(ExceptionInfo, "clojure.lang.ExceptionInfo",
          "java.lang.RuntimeException clojure.lang.IExceptionInfo");
EXCEPTION(Compiler_CompilerException, "clojure.lang.Compiler$CompilerException",
          "java.lang.RuntimeException clojure.lang.IExceptionInfo");
EXCEPTION(LispReader_ReaderException, "clojure.lang.LispReader$ReaderException",
          "java.lang.RuntimeException clojure.lang.IExceptionInfo");
EXCEPTION(EdnReader_ReaderException, "clojure.lang.EdnReader$ReaderException",
          "java.lang.RuntimeException");
EXCEPTION(CoderMalfunctionError, "java.nio.charset.CoderMalfunctionError", "java.lang.Error");
EXCEPTION(AtomicMoveNotSupportedException, "java.nio.file.AtomicMoveNotSupportedException",
          "java.nio.file.FileSystemException");
EXCEPTION(UTFDataFormatException, "java.io.UTFDataFormatException", "java.io.IOException");
