import { defineMessages } from "@/lib/i18n/define-messages";

export const authMessages = defineMessages({
  en: {
    name: "Name",
    email: "E-mail",
    password: "Password",
    passwordHint: "At least 10 characters.",
    signIn: {
      title: "Sign in",
      description: "Use your operator account for this installation.",
      forgot: "Forgot your password?",
      forgotHelp: "Whoever runs this server can print a reset link for you with this Chasqui command:",
    },
    noOperator: {
      title: "Finish setting up",
      description:
        "Nobody has an account yet. Open the one-time link that Chasqui printed in its terminal when it started. It looks like this:",
      lost: "Lost it? Restart Chasqui and it prints a new one.",
    },
    setup: {
      title: "Welcome to Chasqui",
      description: "Create the first operator, who administers this installation.",
      action: "Create account",
    },
    invitation: {
      title: "Accept your invitation",
      description:
        "You are joining as {role, select, admin {an administrator} support {a member of support} other {a viewer}}.",
      action: "Create account",
    },
    password_reset: {
      title: "Choose a new password",
      description: "It replaces your current one.",
      action: "Save and sign in",
    },
    expired: {
      title: "This link no longer works",
      description: "It has been used or has expired. Sign in if you have an account, or ask for a new link.",
    },
    incomplete: {
      title: "This link is incomplete",
      description: "The part after # is missing. Copy the whole link and open it again.",
    },
    change: {
      title: "Change password",
      description: "You stay signed in here, and are signed out everywhere else.",
      current: "Current password",
      new: "New password",
      done: "Your password has been changed.",
    },
    forgot: {
      title: "Reset your password",
      description: "We will mail you a link with which to choose a new one.",
      action: "Mail me a link",
      sent: "If {email} has an account, a link is on its way. It works for one hour.",
      back: "Back to sign in",
    },
  },
  es: {
    name: "Nombre",
    email: "Correo electrónico",
    password: "Contraseña",
    passwordHint: "Al menos 10 caracteres.",
    signIn: {
      title: "Iniciar sesión",
      description: "Usa tu cuenta de operador de esta instalación.",
      forgot: "¿Olvidaste tu contraseña?",
      forgotHelp: "Quien administra este servidor puede generar un enlace para cambiarla con este comando de Chasqui:",
    },
    noOperator: {
      title: "Termina la instalación",
      description:
        "Todavía nadie tiene cuenta. Abre el enlace de un solo uso que Chasqui mostró en su terminal al arrancar. Tiene esta forma:",
      lost: "¿Lo perdiste? Reinicia Chasqui y mostrará uno nuevo.",
    },
    setup: {
      title: "Te damos la bienvenida",
      description: "Crea el primer operador, que administrará esta instalación.",
      action: "Crear cuenta",
    },
    invitation: {
      title: "Acepta tu invitación",
      description:
        "Te unes con {role, select, admin {el rol de administración} support {el rol de soporte} other {acceso de lectura}}.",
      action: "Crear cuenta",
    },
    password_reset: {
      title: "Elige una contraseña nueva",
      description: "Reemplaza a la actual.",
      action: "Guardar e iniciar sesión",
    },
    expired: {
      title: "Este enlace ya no funciona",
      description: "Ya se usó o caducó. Inicia sesión si tienes cuenta, o pide un enlace nuevo.",
    },
    incomplete: {
      title: "Este enlace está incompleto",
      description: "Falta la parte que sigue a #. Copia el enlace entero y ábrelo de nuevo.",
    },
    change: {
      title: "Cambiar contraseña",
      description: "Tu sesión sigue abierta aquí y se cierra en los demás lugares.",
      current: "Contraseña actual",
      new: "Contraseña nueva",
      done: "Tu contraseña se cambió.",
    },
    forgot: {
      title: "Restablece tu contraseña",
      description: "Te enviaremos por correo un enlace para elegir una nueva.",
      action: "Enviarme un enlace",
      sent: "Si {email} tiene cuenta, el enlace va en camino. Sirve durante una hora.",
      back: "Volver a iniciar sesión",
    },
  },
});
